#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace a2ascope {

inline constexpr std::uint32_t max_hosts = 1U << 20;

/// Throws `Error` for a name that a launcher could take for anything else, such as an option or two names.
void require_host_name(std::string_view name);

/// The names in Slurm's "a7,n[01-03,9]". Throws `Error` for any other text.
std::vector<std::string> expand_host_list(std::string_view list);

/// A number from 0 to `max_ranks`. Throws an `Error` that calls it `what`.
std::uint32_t parse_amount(std::string_view text, std::string_view what);

/// "a.site" for "me@a.site".
std::string_view without_user(std::string_view name);
/// "a" for "me@a.site". An IP address stays whole.
std::string_view short_host_name(std::string_view name);
bool has_only_digits_and_dots(std::string_view name);

/// Whether they are equal but for case, a user, or a domain that only one has.
bool is_same_host(std::string_view one, std::string_view other);

/// Some of the user's text, between quotes and fit for a message.
std::string excerpt(std::string_view text);

/// Removes the text up to the first of `separators`, and that too. Returns the text.
std::string_view take_until(std::string_view& text, std::string_view separators);

}  // namespace a2ascope
