#include <fcntl.h>
#include <fmt/core.h>

#include <map>

#include "made_up_job.hpp"
#include "merge/merge.hpp"
#include "merge/merged_source.hpp"
#include "merge/rank_source.hpp"

namespace a2ascope {
namespace {

struct NodeMeter {
    std::uint32_t level = 0;
    std::size_t children = 0;
    std::uint64_t held_bytes = 0;  // The latest item of each child, its own rank's, and what it passes on.
    std::uint64_t most_held_bytes = 0;
    std::uint64_t passed_bytes = 0;
};

/// An edge of the tree. Its latest item counts at both ends, since between ranks each has a copy.
class MeteredEdge final : public ItemSource {
public:
    MeteredEdge(std::unique_ptr<ItemSource> source, NodeMeter* sender, NodeMeter* receiver)
        : source_(std::move(source)), sender_(sender), receiver_(receiver) {}

    const Item* next() override {
        const Item* item = source_->next();
        const std::size_t earlier_bytes = std::exchange(bytes_, item == nullptr ? 0 : item->bytes.size());
        for (NodeMeter* node : {sender_, receiver_}) {
            if (node == nullptr) continue;
            node->held_bytes += bytes_ - earlier_bytes;
            node->most_held_bytes = std::max(node->most_held_bytes, node->held_bytes);
        }
        if (sender_ != nullptr) sender_->passed_bytes += bytes_;
        return item;
    }

private:
    std::unique_ptr<ItemSource> source_;
    NodeMeter* sender_;
    NodeMeter* receiver_;
    std::size_t bytes_ = 0;
};

struct MeteredTree {
    std::vector<std::unique_ptr<ItemSource>> leaves;
    std::vector<NodeMeter> meters{leaves.size()};

    std::unique_ptr<ItemSource> subtree(Rank node, NodeMeter* parent) {
        NodeMeter& meter = meters[node];
        std::vector<std::unique_ptr<ItemSource>> parts;
        parts.push_back(std::make_unique<MeteredEdge>(std::move(leaves[node]), nullptr, &meter));
        for (const Rank child : merge_children(node, narrow<Rank>(leaves.size()))) {
            parts.push_back(subtree(child, &meter));
            meter.level = std::max(meter.level, meters[child].level + 1);
            ++meter.children;
        }
        return std::make_unique<MeteredEdge>(std::make_unique<MergedSource>(std::move(parts)), &meter, parent);
    }
};

/// A host's journal is deleted as soon as it is read, since together they take gigabytes.
std::vector<std::unique_ptr<ItemSource>> read_leaves(const MadeUpJob& job, const std::filesystem::path& journal,
                                                     Scratch& scratch) {
    std::vector<std::unique_ptr<ItemSource>> leaves(job.ranks);
    for (std::uint32_t host = 0; host * MadeUpJob::ranks_per_host < job.ranks; ++host) {
        write_made_up_journal(job, host, journal);
        const File file(journal, O_RDONLY);
        std::filesystem::remove(journal);
        const NodeJournal node(file);
        for (std::size_t index = 0; index < node.ranks().size(); ++index) {
            leaves[node.ranks()[index].rank] = std::make_unique<RankSource>(node, index, scratch);
        }
    }
    return leaves;
}

void print_levels(const std::vector<NodeMeter>& meters) {
    std::map<std::uint32_t, std::vector<NodeMeter>> by_level;
    for (const NodeMeter& meter : meters) by_level[meter.level].push_back(meter);
    fmt::print("| Level | Nodes | Children, at most | Held by a node, at most | Passed up by a node, at most |\n");
    fmt::print("|---|---|---|---|---|\n");
    for (const auto& level : by_level) {
        const auto most = [&](auto figure) { return std::ranges::max(level.second, {}, figure).*figure; };
        fmt::print("| {} | {} | {} | {:.1f} kB | {:.2f} MB |\n", level.first, level.second.size(),
                   most(&NodeMeter::children), static_cast<double>(most(&NodeMeter::most_held_bytes)) / 1e3,
                   static_cast<double>(most(&NodeMeter::passed_bytes)) / 1e6);
    }
}

}  // namespace

void print_merge_levels(const MadeUpJob& job, const std::filesystem::path& profile) {
    Scratch scratch(std::filesystem::absolute(profile).parent_path());
    MeteredTree tree{read_leaves(job, profile.string() + ".node", scratch)};
    const auto as_they_are = [](std::string_view stacks) { return std::string(stacks); };
    write_profile(*tree.subtree(0, nullptr), File(profile, O_WRONLY | O_CREAT | O_TRUNC), as_they_are, scratch);
    print_levels(tree.meters);
}

}  // namespace a2ascope
