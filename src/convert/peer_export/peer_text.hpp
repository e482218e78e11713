#pragma once

#include <span>
#include <string_view>

#include "convert/output.hpp"

namespace a2ascope::peer_export {

inline constexpr std::string_view version_header = "FORMAT_VERSION: 9\n\n";
inline constexpr std::string_view raw_separator = ", ";      ///< In the files of the peer's libraries.
inline constexpr std::string_view analysis_separator = ",";  ///< In the files of its analysis.

/// "0-3, 8, 5": in the order given, with every run of numbers that rise by one as a range.
template <class Numbers>
void write_list(Output& out, const Numbers& numbers, std::string_view separator = raw_separator) {
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        out.print(first == 0 ? "" : separator, numbers[first]);
        if (last > first) out.print("-", numbers[last]);
    }
}

}  // namespace a2ascope::peer_export
