#include <algorithm>

#include "journal/journal_writer.hpp"
#include "journal/signature.hpp"
#include "made_up_job.hpp"
#include "store/codec.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope {
namespace {

void log_identity_and_stacks(JournalWriter& journal, const MadeUpJob& job, Rank rank) {
    ByteWriter blob;
    encode(job.run_info(), blob);
    encode(job.rank_info(rank), blob);
    journal.put_blob(BlobKind::identity, blob.view());
    for (std::uint32_t site = 0; site < MadeUpJob::call_sites; ++site) {
        journal.put_blob(BlobKind::place, encode_stack(MadeUpJob::stack(site)));
        blob.clear();
        blob.word(site);    // Stands for the stack's hash.
        blob.number(site);  // The place.
        blob.number(site);  // The offset.
        journal.put_blob(BlobKind::stack, blob.view());
    }
}

void log_calls(JournalWriter& journal, const MadeUpJob& job, std::uint32_t communicator, const Group& group,
               std::uint32_t position) {
    const StreamKey stream{communicator + 1, 0};
    const auto size = narrow<std::uint32_t>(group.ranks.size());
    journal.select(stream);
    ByteWriter blob;
    blob.number(position);
    encode(group, blob);
    journal.put_blob(BlobKind::members, blob.view());

    RowBuilder row;
    std::vector<std::uint64_t> pattern_in_slot(signature_slots, UINT64_MAX);
    for (std::uint64_t call = communicator; call < job.calls; call += job.communicators) {
        const std::uint64_t pattern = call % job.patterns;
        const auto slot = static_cast<std::uint8_t>(37 * pattern + spread(position));  // Scattered, as by a hash.
        const auto put_row = [&](bool is_sent) {
            return [&, is_sent](char* out) {
                return std::ranges::copy(job.row_of(pattern, position, size, is_sent, row), out).out;
            };
        };
        if (std::exchange(pattern_in_slot[slot], pattern) != pattern) {
            const Signature signature{
                {Collective::alltoallv}, no_id, pattern % MadeUpJob::call_sites, sizeof(double), sizeof(double)};
            blob.clear();
            blob.raw(bytes_of(slot));
            char* const out = blob.room(max_signature_head_bytes + 2 * group.ranks.size() * max_run_bytes);
            blob.commit(put_signature(out, signature, put_row(true), put_row(false)));
            journal.put_blob(BlobKind::signature, blob.view());
        }
        const MadeUpJob::Times times = job.times(call, group.ranks[position]);
        journal.leave(stream, journal.enter(slot, times.start_ns), times.end_ns - times.start_ns);
    }
}

}  // namespace

void write_made_up_journal(const MadeUpJob& job, std::uint32_t host, const std::filesystem::path& path) {
    std::vector<Group> groups(job.communicators);
    for (std::uint32_t index = 0; index < job.communicators; ++index) groups[index].ranks = job.members(index);
    const Rank first = host * MadeUpJob::ranks_per_host;
    for (Rank rank = first; rank < std::min(job.ranks, first + MadeUpJob::ranks_per_host); ++rank) {
        JournalWriter journal(path, rank, job.ranks, Anchor{}, [] { return Anchor{}; });  // A tick is then 1 ns.
        log_identity_and_stacks(journal, job, rank);
        for (std::uint32_t index = 0; index < job.communicators; ++index) {
            const std::vector<Rank>& members = groups[index].ranks;
            const auto own = std::ranges::lower_bound(members, rank);
            if (own == members.end() || *own != rank) continue;
            log_calls(journal, job, index, groups[index], narrow<std::uint32_t>(own - members.begin()));
        }
    }
}

}  // namespace a2ascope
