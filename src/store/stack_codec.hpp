#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/bytes.hpp"
#include "model/intern_table.hpp"
#include "model/stack.hpp"

namespace a2ascope {

/// Collects stacks, with each text and each frame kept once.
class StackEncoder {
public:
    void add(const Stack& stack);
    std::string finish() const;

private:
    InternTable<char> texts_;
    InternTable<char> frames_;
    ByteWriter stacks_;
    ByteWriter frame_;
};

std::vector<Stack> decode_stacks(std::string_view bytes);

/// One stack by itself.
std::string encode_stack(const Stack& stack);
Stack decode_stack(std::string_view bytes);

}  // namespace a2ascope
