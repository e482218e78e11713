#include "present/run_text.hpp"

#include <fmt/core.h>

#include "model/ascii.hpp"
#include "present/quantities.hpp"

namespace a2ascope {

std::string command_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty()) line += ' ';
        line += word.empty() || word.find(' ') != std::string::npos ? single_quoted(word) : word;
    }
    return line;
}

std::string operation_list(const OperationSet& operations) {
    std::string list;
    for (std::uint32_t index = 0; index < Operation::count; ++index) {
        if (operations[index])
            list += fmt::format("{}{}", list.empty() ? "" : ", ", Operation::from_index(index).name());
    }
    return list;
}

std::string clock_sentence(const ClockQuality& clock) {
    if (clock.by_barrier) return "Waiting is the time in a barrier before each call; the rank with the least was last.";
    const std::string error = format_time(clock.error_ns);
    if (clock.one_host) {
        return clock.error_ns == 0
                   ? "All ranks read one host's clock."
                   : fmt::format("All ranks read one host's clock, which was off by {} between them.", error);
    }
    if (clock.unaligned()) {
        return fmt::format("Waiting is unaligned: it is only as good as the hosts' wall clocks{}.",
                           clock.error_ns == 0 ? "" : ", which differ by at least " + error);
    }
    return fmt::format("The hosts' clocks were aligned {}, to within {}.",
                       clock.alignment == Alignment::offset ? "at the start only" : "for offset and drift", error);
}

}  // namespace a2ascope
