#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "merge/item.hpp"
#include "model/bytes.hpp"

namespace a2ascope {

/// An inner node of the merge tree.
class MergedSource final : public ItemSource {
public:
    explicit MergedSource(std::vector<std::unique_ptr<ItemSource>> children);

    const Item* next() override;

private:
    struct Child {
        std::unique_ptr<ItemSource> source;
        const Item* item = nullptr;
        bool used = true;
    };

    std::vector<Child> children_;
    ByteWriter joined_;
    Item item_;
};

/// The tree's shape over nodes 0 to `count` - 1, with 0 at the root. A subtree is a range of consecutive nodes, so the
/// lowest levels stay inside a host.
inline constexpr std::uint32_t merge_fan_in = 8;
std::uint32_t merge_parent(std::uint32_t node);
std::vector<std::uint32_t> merge_children(std::uint32_t node, std::uint32_t count);

}  // namespace a2ascope
