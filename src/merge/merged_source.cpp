#include "merge/merged_source.hpp"

namespace a2ascope {

MergedSource::MergedSource(std::vector<std::unique_ptr<ItemSource>> children) {
    for (auto& source : children) children_.push_back({std::move(source)});
}

const Item* MergedSource::next() {
    const Item* first = nullptr;
    for (Child& child : children_) {
        if (child.used) child.item = child.source->next();
        if (child.item != nullptr && (first == nullptr || child.item->key < first->key)) first = child.item;
    }
    std::size_t matches = 0;
    std::size_t bytes = 0;
    for (Child& child : children_) {
        child.used = child.item != nullptr && child.item->key == first->key;
        if (child.used && first->key.is_slice()) {
            bytes += child.item->bytes.size();
            child.used = matches == 0 || bytes <= max_joined_bytes;
        }
        matches += child.used ? 1 : 0;
    }
    if (matches <= 1 || !first->key.is_slice()) return first;

    joined_.clear();
    for (const Child& child : children_) {
        if (child.used) joined_.raw(child.item->bytes);
    }
    item_ = {first->key, joined_.view()};
    return &item_;
}

// Written in base `merge_fan_in`, a node's parent is the node with its lowest non-zero digit cleared.
std::uint32_t merge_parent(std::uint32_t node) {
    std::uint32_t span = merge_fan_in;
    while (node != 0 && node % span == 0) span *= merge_fan_in;
    return node - node % span;
}

std::vector<std::uint32_t> merge_children(std::uint32_t node, std::uint32_t count) {
    std::vector<std::uint32_t> children;
    for (std::uint32_t stride = 1; stride < count && node % (stride * merge_fan_in) == 0; stride *= merge_fan_in) {
        for (std::uint32_t digit = 1; digit < merge_fan_in && node + digit * stride < count; ++digit) {
            children.push_back(node + digit * stride);
        }
    }
    return children;
}

}  // namespace a2ascope
