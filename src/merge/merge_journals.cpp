#include <fcntl.h>

#include <map>
#include <set>

#include "merge/merge.hpp"
#include "merge/merged_source.hpp"
#include "merge/rank_source.hpp"

namespace a2ascope {
namespace {

using Sources = std::vector<std::unique_ptr<ItemSource>>;

constexpr double leaves_share = 0.25;  // Of the time of a merge.

std::unique_ptr<ItemSource> subtree(std::uint32_t node, Sources& leaves) {
    Sources parts;
    parts.push_back(std::move(leaves[node]));
    for (const std::uint32_t child : merge_children(node, narrow<std::uint32_t>(leaves.size()))) {
        parts.push_back(subtree(child, leaves));
    }
    if (parts.size() == 1) return std::move(parts.front());
    return std::make_unique<MergedSource>(std::move(parts));
}

/// Tells how far the leaves have got through what they put in scratch.
class WatchedSource final : public ItemSource {
public:
    WatchedSource(std::unique_ptr<ItemSource> source, const Scratch& scratch, const OnProgress& on_progress)
        : source_(std::move(source)), scratch_(scratch), total_bytes_(scratch.size()), on_progress_(on_progress) {}

    const Item* next() override {
        const double share = static_cast<double>(scratch_.bytes_read()) / static_cast<double>(total_bytes_);
        on_progress_(leaves_share + (1 - leaves_share) * std::min(share, 1.0));
        return source_->next();
    }

private:
    std::unique_ptr<ItemSource> source_;
    const Scratch& scratch_;
    std::uint64_t total_bytes_;
    const OnProgress& on_progress_;
};

/// Calls `take(path, node, index)` for each rank in the journals, and notes why any file cannot be read.
template <class Take>
void for_each_rank(std::span<const std::filesystem::path> node_files, std::vector<std::string>& unreadable,
                   Take&& take) {
    for (const std::filesystem::path& path : node_files) {
        std::optional<File> file;
        std::optional<NodeJournal> node;
        try {
            node.emplace(file.emplace(path, O_RDONLY));
        } catch (const Error& error) {
            unreadable.emplace_back(error.what());
            continue;
        }
        if (node->ranks().empty()) unreadable.push_back(path.string() + " has no rank that can be read");
        for (std::size_t index = 0; index < node->ranks().size(); ++index) take(path, *node, index);
    }
}

/// Why no profile can be made from this rank's log by itself, if that is so.
std::optional<std::string> fault_of_rank(const NodeJournal& node, std::size_t index, Scratch& scratch) try {
    RankSource alone(node, index, scratch);
    const auto unresolved = [](std::string_view stacks) { return std::string(stacks); };
    write_profile(alone, File("/dev/null", O_WRONLY), unresolved, scratch);
    return std::nullopt;
} catch (const FileError&) {
    throw;
} catch (const Error& error) {
    return error.what();
}

using RankInFile = std::pair<std::filesystem::path, std::size_t>;

std::vector<std::string> merge_all_but(const std::set<RankInFile>& left_out,
                                       std::span<const std::filesystem::path> node_files, const File& output,
                                       const StackResolver& resolve_stacks, Scratch& scratch,
                                       const OnProgress& on_progress) {
    std::map<Rank, std::unique_ptr<ItemSource>> by_rank;
    std::vector<std::string> unreadable;
    for_each_rank(
        node_files, unreadable, [&](const std::filesystem::path& path, const NodeJournal& node, std::size_t index) {
            if (left_out.contains({path, index})) return;
            const Rank rank = node.ranks()[index].rank;
            if (by_rank.contains(rank)) {
                throw Error("rank " + std::to_string(rank) + " is in " + path.string() + " and in another journal");
            }
            auto leaf = std::make_unique<RankSource>(node, index, scratch);
            if (!leaf->damage().empty())
                unreadable.push_back("the later calls of rank " + std::to_string(rank) + ": " + leaf->damage());
            by_rank[rank] = std::move(leaf);
            on_progress(leaves_share * static_cast<double>(by_rank.size()) / node.ranks()[index].rank_count);
        });
    if (by_rank.empty()) throw Error(unreadable.empty() ? "no rank recorded anything" : unreadable.front());

    Sources leaves;
    for (auto& [rank, leaf] : by_rank) leaves.push_back(std::move(leaf));
    WatchedSource root(subtree(0, leaves), scratch, on_progress);
    write_profile(root, output, resolve_stacks, scratch);
    return unreadable;
}

}  // namespace

std::vector<std::string> merge_journals(std::span<const std::filesystem::path> node_files, const File& output,
                                        const StackResolver& resolve_stacks, Scratch& scratch,
                                        const OnProgress& on_progress) {
    try {
        return merge_all_but({}, node_files, output, resolve_stacks, scratch, on_progress);
    } catch (const FileError&) {
        throw;
    } catch (const Error&) {
        // The root cannot tell whose data was bad, so each rank is tried alone.
        std::set<RankInFile> damaged;
        std::vector<std::string> causes;
        std::vector<std::string> ignored;
        const auto try_alone = [&](const std::filesystem::path& path, const NodeJournal& node, std::size_t index) {
            const std::optional<std::string> fault = fault_of_rank(node, index, scratch);
            if (!fault) return;
            damaged.emplace(path, index);
            causes.push_back("rank " + std::to_string(node.ranks()[index].rank) + " in " + path.string() + ": " +
                             *fault);
        };
        for_each_rank(node_files, ignored, try_alone);
        if (damaged.empty()) throw;
        output.truncate();
        for (std::string& cause : merge_all_but(damaged, node_files, output, resolve_stacks, scratch, on_progress))
            causes.push_back(std::move(cause));
        return causes;
    }
}

}  // namespace a2ascope
