#include <fcntl.h>

#include <map>

#include "merge/merge.hpp"
#include "merge/merged_source.hpp"
#include "merge/rank_source.hpp"

namespace a2ascope {
namespace {

using Sources = std::vector<std::unique_ptr<ItemSource>>;

std::unique_ptr<ItemSource> subtree(std::uint32_t node, Sources& leaves) {
    Sources parts;
    parts.push_back(std::move(leaves[node]));
    for (const std::uint32_t child : merge_children(node, narrow<std::uint32_t>(leaves.size()))) {
        parts.push_back(subtree(child, leaves));
    }
    if (parts.size() == 1) return std::move(parts.front());
    return std::make_unique<MergedSource>(std::move(parts));
}

}  // namespace

std::vector<std::string> merge_journals(std::span<const std::filesystem::path> node_files, const File& output,
                                        const StackResolver& resolve_stacks, Scratch& scratch) {
    std::map<Rank, std::unique_ptr<ItemSource>> by_rank;
    std::vector<std::string> unreadable;
    for (const std::filesystem::path& path : node_files) {
        std::optional<File> file;
        std::optional<NodeJournal> node;
        try {
            node.emplace(file.emplace(path, O_RDONLY));
        } catch (const Error& error) {
            unreadable.emplace_back(error.what());
            continue;
        }
        for (std::size_t index = 0; index < node->ranks().size(); ++index) {
            const Rank rank = node->ranks()[index].rank;
            if (by_rank.contains(rank)) {
                throw Error("rank " + std::to_string(rank) + " is in " + path.string() + " and in another journal");
            }
            by_rank[rank] = std::make_unique<RankSource>(*node, index, scratch);
        }
    }
    if (by_rank.empty()) throw Error(unreadable.empty() ? "no rank recorded anything" : unreadable.front());

    Sources leaves;
    for (auto& [rank, leaf] : by_rank) leaves.push_back(std::move(leaf));
    write_profile(*subtree(0, leaves), output, resolve_stacks, scratch);
    return unreadable;
}

}  // namespace a2ascope
