// Journals are mostly zeros, so a piece of the input is only a `Spot` and the bytes that start there.

#include <fcntl.h>

#include <array>
#include <cstring>

#include "inputs.hpp"
#include "readers.hpp"
#include "store/stack_codec.hpp"
#include "store/time_grid.hpp"

namespace a2ascope::fuzz {
namespace {

struct Spot {
    std::uint8_t node;
    std::uint8_t unused;
    std::uint16_t cell;
};

constexpr std::uint32_t seed_ranks = 3;
constexpr std::size_t cell_bytes = 32;
constexpr std::size_t node_file_bytes = UINT16_MAX * cell_bytes;

File merged(std::string_view input) {
    std::array nodes{File::in_memory(), File::in_memory()};
    for (const std::string_view piece : pieces_of(input)) {
        if (piece.size() < sizeof(Spot)) continue;
        Spot spot{};
        std::memcpy(&spot, piece.data(), sizeof spot);
        nodes[spot.node % nodes.size()].write_at(spot.cell * cell_bytes, piece.substr(sizeof spot));
    }
    std::vector<std::filesystem::path> names;
    for (const File& node : nodes) {
        node.write_at(node_file_bytes, std::string(1, '\0'));
        names.push_back(name_of(node));
    }
    File profile = File::in_memory();
    Scratch scratch(std::filesystem::temp_directory_path());
    merge_journals(
        names, profile, [](std::string_view stacks) { return std::string(stacks); }, scratch);
    return profile;
}

std::string input_of(const JournalFolder& folder) {
    std::string input;
    Spot spot{};
    for (const std::filesystem::path& path : folder.node_files()) {
        const std::string bytes = contents_of(File(path, O_RDONLY));
        for (std::size_t end = 0, begin = 0; (begin = bytes.find_first_not_of('\0', end)) != std::string::npos;) {
            end = bytes.find(std::string(4 * cell_bytes, '\0'), begin);
            spot.cell = narrow<std::uint16_t>(begin / cell_bytes);
            begin = spot.cell * cell_bytes;
            add_piece(input, bytes_of(spot), std::string_view(bytes).substr(begin, end - begin));
        }
        ++spot.node;
    }
    return input;
}

void put_encoded(JournalWriter& journal, BlobKind kind, const auto&... parts) {
    ByteWriter blob;
    (encode(parts, blob), ...);
    journal.put_blob(kind, blob.view());
}

/// A broadcast from a stack of two frames, in slot 2 of the stream that is selected.
void define_broadcast(JournalWriter& journal, const Frame& place) {
    constexpr std::uint64_t stack_hash = 7;
    journal.put_blob(BlobKind::place, encode_stack({place}));
    journal.put_blob(BlobKind::stack, std::string(bytes_of(stack_hash)) + std::string{0, 10, 0, 20});
    journal.put_blob(BlobKind::signature, 1 + max_signature_head_bytes, [](char* out) {
        *out = 2;
        return put_signature(out + 1, {{Collective::bcast}, 1, stack_hash, 8, 8}, std::identity(), std::identity());
    });
}

/// Has every kind of word and blob, and counts that disagree.
std::string journal_seed(bool finishes, std::uint32_t precision_ppm) {
    const Dense counts{{0, 400, 400}, {8, 0, 70000}, {1, 2, 3}};
    const Frame place{"/bin/app", "id", 0, "step", "app.c", 12};
    const StreamKey world{1, 0};
    SimulatedJob job(seed_ranks, 2);
    for (Rank rank = 0; rank < seed_ranks; ++rank) {
        JournalWriter& journal = job.describe(world, {0, 1, 2}, rank, 0, counts, counts);
        job.describe(world, {0, 1, 2}, rank, 1, counts, filled(seed_ranks, 4));
        put_encoded(journal, BlobKind::identity,
                    RunInfo{seed_ranks, {"app"}, "MPI", "12", "0.1", 0, precision_ppm, OperationSet{}.set(), {}, {}},
                    RankInfo{RankState::stopped, rank < 2 ? "a" : "b", "0-1", 0, 100 + rank});
        define_broadcast(journal, place);
        std::uint64_t ticks = 1000 * std::uint64_t{rank};
        for (const int slot : {0, 1, 2, 0}) {
            journal.leave(world, journal.enter(static_cast<std::uint8_t>(slot), ticks += 9000), 5000);
        }
        journal.skip(2);
        journal.complete(journal.start(0, ticks += second_ns), 700);
        if (!finishes) journal.enter(1, ticks + 800);
        if (rank > 0) job.describe({2, 1}, {2, 1}, 2 - rank, 0, filled(2, 16), filled(2, 16)).enter(0, ticks);
        put_encoded(journal, BlobKind::finding,
                    FindingShare{5, {FindingKind::type_mismatch, "differs", {{{rank}, "MPI_Bcast", {place}}}}});
        journal.counters()[(rank + 1) % seed_ranks] = {4096, 2};
        journal.add_sync_point({ticks + rank, ticks + rank, 3});
    }
    if (finishes) job.finish();
    return input_of(job.folder);
}

Inputs journal_seeds() {
    return {journal_seed(true, default_precision_ppm), journal_seed(false, 0)};
}

}  // namespace

std::vector<File> merged_seeds() {
    std::vector<File> profiles;
    for (const std::string& seed : journal_seeds()) profiles.push_back(merged(seed));
    return profiles;
}

Reader journal_reader() {
    return {"journal", [](std::string_view input) { report_on_own_profile(merged(input)); }, journal_seeds};
}

}  // namespace a2ascope::fuzz
