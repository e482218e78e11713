#include "analysis/stacks.hpp"

#include <algorithm>
#include <map>
#include <string_view>

namespace a2ascope {
namespace {

/// Without a line, only the address can tell two calls in one function apart.
std::string_view place_key(const Frame& frame, ByteWriter& key) {
    key.clear();
    key.number(frame.line);
    key.text(frame.function);
    key.text(frame.line != 0 ? frame.file : frame.module);
    if (frame.line == 0) key.number(frame.offset);
    return key.view();
}

}  // namespace

StackIndex::StackIndex(const Profile& profile) : profile_(&profile), lowest_by_row_(profile.row_count(), no_id) {
    InternTable<char> places;
    ByteWriter key;
    std::vector<std::uint32_t> path;
    std::vector<StackId> first_with_path;
    for (StackId stack = 0; stack < profile.stacks.size(); ++stack) {
        path.clear();
        for (const Frame& frame : application_frames(profile.stacks[stack])) {
            path.push_back(places.intern(place_key(frame, key)));
        }
        path_of_stack_.push_back(paths_.intern(path));
        if (path_of_stack_.back() == first_with_path.size()) first_with_path.push_back(stack);
        representatives_.push_back(first_with_path[path_of_stack_.back()]);
    }

    for (const CallKind& kind : profile.kinds) {
        StackId& lowest = lowest_by_row_[kind.stacks];
        if (lowest != no_id) continue;
        for_each_run(profile.row(kind.stacks), [&](Run run) {
            if (lowest == no_id && run.value <= representatives_.size()) lowest = representatives_[run.value - 1];
        });
    }
}

const Stack& StackIndex::frames(StackId stack) const {
    static const Stack none;
    return stack == no_id ? none : profile_->stacks[stack];
}

std::vector<std::vector<const Frame*>> StackIndex::telling_frames(std::span<const StackId> stacks) const {
    // A trie of the paths, innermost frame first. A frame tells when its parent has several ways on.
    constexpr std::uint32_t end_of_path = no_id;
    std::vector<std::map<std::uint32_t, std::size_t>> children(1);
    for (const StackId stack : stacks) {
        if (stack == no_id) continue;
        std::size_t node = 0;
        for (const std::uint32_t place : paths_[path_of_stack_[stack]]) {
            node = children[node].try_emplace(place, children.size()).first->second;
            if (node == children.size()) children.emplace_back();
        }
        children[node].try_emplace(end_of_path);
    }

    std::vector<std::vector<const Frame*>> telling(stacks.size());
    for (std::size_t listed = 0; listed < stacks.size(); ++listed) {
        const std::span<const Frame> own = application_frames(frames(stacks[listed]));
        std::size_t node = 0;
        for (std::size_t depth = 0; depth < own.size(); ++depth) {
            const bool enters_script = depth > 0 && is_in_script(own[depth]) && !is_in_script(own[depth - 1]);
            if (depth == 0 || enters_script || children[node].size() > 1) telling[listed].push_back(&own[depth]);
            node = children[node].at(paths_[path_of_stack_[stacks[listed]]][depth]);
        }
    }
    return telling;
}

}  // namespace a2ascope
