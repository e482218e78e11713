#pragma once

#include <concepts>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "convert/held_signals.hpp"
#include "model/bytes.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// What becomes of a profile that has an output's name.
enum class OtherProfile { keep, replace };

/// Throws `Error` if writing `path` would harm `source` (the profile or folder being read), its journals, or a profile
/// that is to be kept.
void refuse_to_replace(const std::filesystem::path& path, const std::filesystem::path& source,
                       OtherProfile other = OtherProfile::keep);

/// From the file that `draft` will replace, if any, so that a private one stays private.
void take_over_permissions(const std::filesystem::path& draft, const std::filesystem::path& earlier);

/// Where an export goes. A file appears whole at `commit` or not at all, and until then an older one is left as it was.
/// "-" is standard output; that, a pipe or a device is written as the text comes. Every failure is an `Error`.
class Output {
public:
    /// Starts with `refuse_to_replace`.
    Output(const std::filesystem::path& path, const std::filesystem::path& source,
           OtherProfile other = OtherProfile::keep);
    /// Writes straight into a new file that is not yet where users look.
    explicit Output(File draft) : draft_(std::move(draft)) {}
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    void text(std::string_view bytes) {
        buffer_.raw(bytes);
        flush_if_full();
    }
    void number(std::uint64_t value);
    /// `units` / 10^`decimals`, with all those decimals.
    void fixed_point(std::uint64_t units, unsigned decimals);
    /// Texts and unsigned numbers, one after the other.
    template <class... Parts>
    void print(const Parts&... parts) {
        (put(parts), ...);
    }

    void commit();

private:
    void put(std::string_view bytes) { text(bytes); }
    void put(std::unsigned_integral auto value) { number(value); }
    void flush();
    void flush_if_full() {
        if (buffer_.size() >= std::size_t{1} << 18) flush();
    }

    std::optional<HeldSignals> held_signals_;
    std::filesystem::path path_;  // Empty if the draft stays where it is.
    std::optional<File> draft_;
    std::FILE* stream_ = nullptr;
    std::uint64_t written_bytes_ = 0;
    ByteWriter buffer_;
};

}  // namespace a2ascope
