#include <gtest/gtest.h>

#include <numeric>

#include "journal/signature.hpp"
#include "merge/merge.hpp"
#include "merge/merged_source.hpp"
#include "merge/slicer.hpp"
#include "store/codec.hpp"
#include "store/profile_file.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

constexpr std::uint32_t ring_size = 16384;
constexpr std::uint64_t ring_calls = 3;

/// Rank r sends r + 1 bytes to the next. It arrives r ns into each call, and all leave 1 ns after the last has arrived.
/// The log is made in memory, since the journals of so many ranks take gigabytes.
class RingRank final : public ItemSource {
public:
    RingRank(Rank rank, std::string_view group) : rank_(rank) {
        std::vector<std::uint64_t> log{log_word::make(Tag::communicator, 1)};
        const auto put_blob = [&](BlobKind kind) {
            log.push_back(log_word::blob(kind, bytes_.size()));
            log.resize(log.size() + log_word::words_for(bytes_.size()));
            std::memcpy(&*(log.end() - narrow<int>(log_word::words_for(bytes_.size()))), bytes_.view().data(),
                        bytes_.size());
            bytes_.clear();
        };
        bytes_.number(rank);
        bytes_.raw(group);
        put_blob(BlobKind::members);
        const Rank previous = (rank + ring_size - 1) % ring_size;
        bytes_.number(0);
        bytes_.commit(put_signature(bytes_.room(max_signature_head_bytes + 4 * max_run_bytes),
                                    {{Collective::alltoallv}, no_id, 0, 1, 1},
                                    one_cell((rank + 1) % ring_size, rank + 1), one_cell(previous, previous + 1)));
        put_blob(BlobKind::signature);
        for (std::uint64_t call = 0; call < ring_calls; ++call) {
            log.push_back(log_word::call(0, call == 0 ? rank : 2 * ring_size, ring_size - rank));
        }
        RankHeader header{};
        header.rank_count = ring_size;
        const auto all_at_once = [log](std::span<std::uint64_t> into) mutable {
            std::ranges::copy(log, into.begin());
            return std::exchange(log, {}).size();
        };
        slicer_ = std::make_unique<Slicer>(all_at_once, ClockMap(), header);
    }

    const Item* next() override {
        bytes_.clear();
        if (++items_ == 1) {
            RunInfo run;
            run.rank_count = ring_size;
            encode(run, bytes_);
            encode(RankInfo(), bytes_);
            return &(item_ = {{rank_items, rank_}, bytes_.view()});
        }
        if (items_ > 2) return slicer_->next();
        bytes_.raw(encode_stack({}));
        return &(item_ = {{stack_items, 0}, bytes_.view()});
    }

private:
    static std::function<char*(char*)> one_cell(std::uint32_t position, std::uint64_t value) {
        return [=](char* out) { return put_run(position == 0 ? out : put_run(out, 0, position), value, 1); };
    }

    Rank rank_;
    int items_ = 0;
    ByteWriter bytes_;
    Item item_;
    std::unique_ptr<Slicer> slicer_;
};

struct RingNode final : ItemSource {
    RingNode(Rank rank, std::string_view group) : merged(children(rank, group)) {}

    static std::vector<std::unique_ptr<ItemSource>> children(Rank rank, std::string_view group) {
        std::vector<std::unique_ptr<ItemSource>> sources;
        sources.push_back(std::make_unique<RingRank>(rank, group));
        for (const Rank child : merge_children(rank, ring_size)) {
            sources.push_back(std::make_unique<RingNode>(child, group));
        }
        return sources;
    }
    const Item* next() override {
        const Item* item = merged.next();
        if (item != nullptr) largest_bytes = std::max(largest_bytes, item->bytes.size());
        return item;
    }

    MergedSource merged;
    std::size_t largest_bytes = 0;
};

TEST(MergeTree, JoinsSixteenThousandRanksInItemsOfBoundedSize) {
    Group everyone{std::vector<Rank>(ring_size)};
    std::iota(everyone.ranks.begin(), everyone.ranks.end(), 0);
    ByteWriter group;
    encode(everyone, group);
    RingNode root(0, group.view());
    File output = File::in_memory();
    Scratch scratch(std::filesystem::temp_directory_path());
    const auto unresolved = [](std::string_view stacks) { return std::string(stacks); };
    write_profile(root, output, unresolved, scratch);
    EXPECT_LE(root.largest_bytes, max_joined_bytes);

    const ProfileFile file(std::move(output));
    const Profile& profile = file.profile();
    ASSERT_EQ(profile.kinds.size(), 1U) << profile.damage;
    EXPECT_FALSE(profile.kinds[0].partial);
    EXPECT_EQ(profile.kinds[0].expected, no_id);
    EXPECT_EQ(profile.kind_totals[0].calls, ring_calls);
    EXPECT_EQ(profile.kind_totals[0].wait_ns, ring_calls * ring_size * (ring_size - 1) / 2);
    const std::vector<RankTotals>& totals = profile.rank_totals[profile.kinds[0].operation.index()];
    EXPECT_EQ(totals.back().times_last, ring_calls);
    for (Rank rank = 0; rank < ring_size; ++rank) {
        const Row row = profile.row(profile.matrix(profile.kinds[0].pattern).rows[rank]);
        ASSERT_EQ(row_sum(row), rank + 1);
        ASSERT_EQ(row_value(row, (rank + 1) % ring_size), rank + 1);
        ASSERT_EQ(totals[rank].duration_ns, ring_calls * (ring_size - rank));
    }
}

}  // namespace
}  // namespace a2ascope
