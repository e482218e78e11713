#include "convert/import/backtraces.hpp"

#include <charconv>

#include "convert/import/call_index.hpp"
#include "model/function_name.hpp"

namespace a2ascope::importing {
namespace {

constexpr std::size_t profilers_own_frames = 2;
constexpr std::size_t not_found = std::string_view::npos;

/// Removes from `text` all from the last `mark` on, and returns what followed the mark.
std::string_view split_off(std::string_view& text, std::string_view mark) {
    const std::size_t start = text.rfind(mark);
    if (start == not_found) return {};
    const std::string_view tail = text.substr(start + mark.size());
    text = text.substr(0, start);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return tail;
}

/// Reads `object(symbol+0xoff) [0xaddr]`, of which glibc leaves out whatever it does not know but the address.
Frame read_frame(const TextFile& in) {
    std::string_view text = in.rest();
    std::string_view offset = split_off(text, "[");
    if (!offset.ends_with(']')) in.fail_expecting("a frame such as 'app(main+0x1f) [0x401f]'", in.rest());
    offset.remove_suffix(1);

    Frame frame;
    if (text.ends_with(')')) {
        std::string_view symbol = split_off(text, "(");
        if (const std::string_view own = split_off(symbol, "+"); !own.empty()) {
            offset = own;
            frame.function = readable_function_name(std::string(symbol));
        }
    }
    frame.module = text;
    if (offset.starts_with("0x") || offset.starts_with("0X")) offset.remove_prefix(2);
    std::from_chars(offset.data(), offset.data() + offset.size(), frame.offset, 16);  // "(nil)" leaves 0.
    return frame;
}

}  // namespace

Backtrace read_backtrace(TextFile& in) {
    in.skip_version();
    in.expect("stack trace for");
    std::string_view executable = in.rest();
    split_off(executable, "pid=");
    Backtrace trace{std::string(executable), {}};
    in.require_line();
    in.expect("# Trace");
    std::size_t depth = 0;
    for (in.require_line(); !in.rest().starts_with('#'); in.require_line()) {
        Frame frame = read_frame(in);
        if (++depth > profilers_own_frames) trace.stack.push_back(std::move(frame));
    }
    return trace;
}

void read_contexts(TextFile& in, std::uint32_t stack,
                   const std::function<void(const NumberList& calls, const TraceContext&)>& take) {
    do {
        in.expect("# Context");
        in.require_line();
        const std::uint64_t communicator = in.field("Communicator", "a communicator", UINT32_MAX);
        for (const char* label : {"Communicator rank", "COMM_WORLD rank"}) {
            in.require_line();
            in.field(label, "a rank", UINT32_MAX);
        }
        in.require_line();
        in.expect("Calls:");
        const NumberList calls = read_call_list(in);
        in.expect_end();
        if (!in.last_word_is_whole()) throw CutOff();
        take(calls, {in.place(), communicator, stack});
    } while (in.next_line());
}

}  // namespace a2ascope::importing
