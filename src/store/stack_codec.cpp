#include "store/stack_codec.hpp"

#include <array>

namespace a2ascope {
namespace {

constexpr std::array frame_texts{&Frame::module, &Frame::build_id, &Frame::function, &Frame::file};

}  // namespace

void StackEncoder::add(const Stack& stack) {
    stacks_.number(stack.size());
    for (const Frame& frame : stack) {
        frame_.clear();
        for (const auto text : frame_texts) frame_.number(texts_.intern(frame.*text));
        frame_.number(frame.offset);
        frame_.number(frame.line);
        stacks_.number(frames_.intern(frame_.view()));
    }
}

std::string StackEncoder::finish() const {
    ByteWriter out;
    out.number(texts_.size());
    for (std::uint32_t id = 0; id < texts_.size(); ++id) out.text({texts_[id].data(), texts_[id].size()});
    out.number(frames_.size());
    for (std::uint32_t id = 0; id < frames_.size(); ++id) out.raw({frames_[id].data(), frames_[id].size()});
    out.raw(stacks_.view());
    return std::string(out.view());
}

std::vector<Stack> decode_stacks(std::string_view bytes) {
    ByteReader in(bytes);
    std::vector<std::string_view> texts(in.count());
    for (std::string_view& text : texts) text = in.text();
    std::vector<Frame> frames(in.count());
    for (Frame& frame : frames) {
        for (const auto text : frame_texts) frame.*text = texts[in.index(texts.size())];
        frame.offset = in.number();
        frame.line = in.number_as<std::uint32_t>();
    }
    std::vector<Stack> stacks;
    while (!in.done()) {
        for (Frame& frame : stacks.emplace_back(in.count())) frame = frames[in.index(frames.size())];
    }
    return stacks;
}

std::string encode_stack(const Stack& stack) {
    StackEncoder encoder;
    encoder.add(stack);
    return encoder.finish();
}

Stack decode_stack(std::string_view bytes) {
    std::vector<Stack> stacks = decode_stacks(bytes);
    if (stacks.size() != 1) throw Error("the data is malformed");
    return std::move(stacks.front());
}

}  // namespace a2ascope
