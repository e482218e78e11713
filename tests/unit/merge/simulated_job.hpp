#pragma once

#include <unistd.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "journal/journal_folder.hpp"
#include "journal/journal_writer.hpp"
#include "journal/signature.hpp"
#include "merge/merge.hpp"
#include "profile_builder.hpp"
#include "store/codec.hpp"
#include "store/profile_file.hpp"

namespace a2ascope {

class TemporaryFolder {
public:
    TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "a2ascope-test-XXXXXX") {
        if (::mkdtemp(path_.data()) == nullptr) throw_file_error("create", path_);
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::filesystem::path path() const { return path_; }

private:
    std::string path_;
};

/// Writes the journals of a job without MPI. One tick is one nanosecond, and the job starts at 0.
class SimulatedJob {
public:
    static constexpr std::uint64_t stack_hash = 42;

    SimulatedJob(std::uint32_t rank_count, std::uint32_t ranks_per_node) {
        for (Rank rank = 0; rank < rank_count; ++rank) {
            const std::string host = "node" + std::to_string(rank / ranks_per_node);
            auto& journal = *journals_.emplace_back(std::make_unique<JournalWriter>(
                folder.node_file(host), rank, rank_count, Anchor{}, [] { return Anchor{}; }));
            RunInfo run;
            run.rank_count = rank_count;
            RankInfo info;
            info.host = host;
            ByteWriter blob;
            encode(run, blob);
            encode(info, blob);
            journal.put_blob(BlobKind::identity, blob.view());
            journal.put_blob(BlobKind::stack, bytes_of(stack_hash));
        }
    }

    JournalWriter& journal(Rank rank) { return *journals_[rank]; }

    /// Selects the stream on the rank at `position`, and defines its side of an Alltoallv in `slot`.
    JournalWriter& describe(StreamKey stream, const std::vector<Rank>& ranks, std::uint32_t position, std::uint8_t slot,
                            const Dense& sent, const Dense& expected) {
        JournalWriter& writer = journal(ranks[position]);
        writer.select(stream);
        ByteWriter blob;
        auto [slots, is_new] = defined_.try_emplace({stream, position});
        if (is_new) {
            blob.number(position);
            encode(Group{ranks}, blob);
            writer.put_blob(BlobKind::members, blob.view());
        }
        RowBuilder send_row;
        RowBuilder receive_row;
        for (std::size_t peer = 0; peer < ranks.size(); ++peer) {
            send_row.append(sent[position][peer]);
            receive_row.append(expected[peer][position]);
        }
        blob.clear();
        blob.raw(bytes_of(slot));
        const auto copy_of = [](Row row) {
            return [row](char* out) { return std::copy(row.begin(), row.end(), out); };
        };
        blob.commit(put_signature(blob.room(max_signature_head_bytes + 2 * ranks.size() * max_run_bytes),
                                  {{Collective::alltoallv}, no_id, stack_hash, 1, 1}, copy_of(send_row.finish()),
                                  copy_of(receive_row.finish())));
        if (std::exchange(slots->second[slot], blob.view()) != blob.view())
            writer.put_blob(BlobKind::signature, blob.view());
        return writer;
    }

    void finish() {
        for (auto& writer : journals_) writer->close(RankState::finished);
    }

    ProfileFile merge() const {
        File output = File::in_memory();
        Scratch scratch(temporary_.path());
        merge_journals(
            folder.node_files(), output, [](std::string_view stacks) { return std::string(stacks); }, scratch);
        return ProfileFile(std::move(output));
    }

private:
    TemporaryFolder temporary_;
    std::vector<std::unique_ptr<JournalWriter>> journals_;
    std::map<std::pair<StreamKey, std::uint32_t>, std::map<std::uint8_t, std::string>> defined_;

public:
    const JournalFolder folder = JournalFolder::claim(temporary_.path() / "job.a2a", "job", 0);
};

}  // namespace a2ascope
