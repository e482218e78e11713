#include "placement/launch/host_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "analysis/text.hpp"
#include "model/ascii.hpp"
#include "model/error.hpp"
#include "model/run_info.hpp"
#include "present/quantities.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t longest_host_name = 255;

void require_few_hosts(std::uint64_t count) {
    if (count > max_hosts) throw Error(fmt::format("a list may have at most {}", format_count(max_hosts, "host")));
}

/// The numbers in "01-03,9", as wide as they are written.
std::vector<std::string> expand_numbers(std::string_view ranges) {
    std::vector<std::string> numbers;
    do {
        const std::string_view range = take_until(ranges, ",");
        const std::string_view start = range.substr(0, range.find('-'));
        const std::uint32_t first = parse_amount(start, "a host's number");
        const std::uint32_t last =
            start == range ? first : parse_amount(range.substr(start.size() + 1), "a host's number");
        if (last < first) throw Error(fmt::format("the range {} runs backwards", excerpt(range)));
        require_few_hosts(numbers.size() + last - first + 1);
        for (std::uint32_t number = first; number <= last; ++number) {
            numbers.push_back(fmt::format("{:0{}}", number, std::min(start.size(), longest_host_name + 1)));
        }
    } while (!ranges.empty());
    return numbers;
}

/// Removes from the list one name, which may have several brackets, and gives all that it stands for.
std::vector<std::string> take_hosts(std::string_view& list) {
    std::vector<std::string> names{""};
    while (!list.empty() && list.front() != ',') {
        std::vector<std::string> endings;
        if (list.front() != '[') {
            endings.emplace_back(list.substr(0, list.find_first_of("[,")));
            list.remove_prefix(endings.front().size());
        } else if (list.find(']') == std::string_view::npos) {
            throw Error(fmt::format("{} lacks its ']'", excerpt(list)));
        } else {
            endings = expand_numbers(take_until(list, "]").substr(1));
        }
        require_few_hosts(std::uint64_t{names.size()} * endings.size());
        std::vector<std::string> longer;
        for (const std::string& name : names) {
            for (const std::string& ending : endings) require_host_name(longer.emplace_back(name + ending));
        }
        names = std::move(longer);
    }
    return names;
}

}  // namespace

void require_host_name(std::string_view name) {
    const auto is_allowed = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("-_.@").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (name.empty() || name.size() > longest_host_name || std::isalnum(static_cast<unsigned char>(name[0])) == 0 ||
        !std::all_of(name.begin(), name.end(), is_allowed)) {
        throw Error(excerpt(name) + " is not a host name that launchers take: letters, digits, '-', '_' and '.'");
    }
}

std::vector<std::string> expand_host_list(std::string_view list) {
    std::vector<std::string> hosts;
    while (!list.empty()) {
        if (list.front() == ',') {
            list.remove_prefix(1);
            continue;
        }
        const std::vector<std::string> names = take_hosts(list);
        require_few_hosts(hosts.size() + names.size());
        hosts.insert(hosts.end(), names.begin(), names.end());
    }
    return hosts;
}

std::uint32_t parse_amount(std::string_view text, std::string_view what) {
    std::uint32_t amount = 0;
    const char* const end = text.data() + text.size();
    const std::from_chars_result read = std::from_chars(text.data(), end, amount);
    if (read.ec != std::errc{} || read.ptr != end || amount > max_ranks) {
        throw Error(fmt::format("expected {} from 0 to {}, but found {}", what, format_count(max_ranks),
                                text.empty() ? "nothing" : excerpt(text)));
    }
    return amount;
}

std::string_view without_user(std::string_view name) {
    const std::size_t at = name.rfind('@');
    return at == std::string_view::npos ? name : name.substr(at + 1);
}

std::string_view short_host_name(std::string_view name) {
    const std::string_view host = without_user(name);
    return has_only_digits_and_dots(host) ? host : host.substr(0, host.find('.'));
}

bool has_only_digits_and_dots(std::string_view name) {
    return name.find_first_not_of("0123456789.") == std::string_view::npos;
}

bool is_same_host(std::string_view one, std::string_view other) {
    const std::string first = lower_case(without_user(one));
    const std::string second = lower_case(without_user(other));
    return first == second || short_host_name(first) == second || first == short_host_name(second);
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t shown_bytes = 40;
    return fmt::format("'{}{}'", printable(text.substr(0, shown_bytes)), text.size() > shown_bytes ? "..." : "");
}

std::string_view take_until(std::string_view& text, std::string_view separators) {
    const std::string_view taken = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
}

}  // namespace a2ascope
