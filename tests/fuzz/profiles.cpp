// A piece of the input is a section's type and a part of its payload. Lengths and checksums are put in afterwards.

#include <sstream>

#include "analysis/block_source.hpp"
#include "convert/csv.hpp"
#include "convert/matrix_market.hpp"
#include "convert/peer_export/peer_export.hpp"
#include "convert/perfetto.hpp"
#include "inputs.hpp"
#include "present/report.hpp"
#include "readers.hpp"
#include "store/profile_file.hpp"
#include "store/section.hpp"

namespace a2ascope::fuzz {
namespace {

constexpr char same_section = 0;  // In place of a type.

File profile_of(std::string_view input) {
    File file = File::in_memory();
    SectionWriter sections(file);
    const std::vector<std::string_view> pieces = pieces_of(input);
    for (auto piece = pieces.begin(); piece != pieces.end();) {
        const auto type = static_cast<SectionType>(piece->front());
        ByteWriter payload;
        do {
            type == SectionType::calls ? payload.raw(piece->substr(1)) : payload.text(piece->substr(1));
        } while (++piece != pieces.end() && piece->front() == same_section);
        sections.write(type, payload.view());
    }
    return file;
}

std::string input_of(const File& profile) {
    std::string input;
    std::string buffer;
    for (std::uint64_t offset = read_profile_header(profile); offset < profile.size();) {
        const Section section = read_section(profile, offset, buffer);
        auto type = static_cast<char>(section.type);
        for (ByteReader in(section.payload); !in.done(); type = same_section) {
            add_piece(input, {&type, 1}, section.type == SectionType::calls ? in.raw(in.rest().size()) : in.text());
        }
        offset = section.next_offset;
    }
    return input;
}

Inputs profile_seeds() {
    Inputs seeds;
    for (const auto make : {merged_seeds, imported_seeds}) {
        for (const File& profile : make()) seeds.push_back(input_of(profile));
    }
    return seeds;
}

/// What is intact in a damaged profile is used like any other, and only then is the input called refused.
void refuse_if_damaged(const ProfileFile& file) {
    if (!file.profile().damage.empty()) throw Error(file.profile().damage);
}

void report_on(const ProfileFile& file) {
    const Summary summary(file.profile());
    std::ostringstream json;
    write_json_report(json, summary, {});
    text_report(summary, {.stacks = true}, {.unicode = true});
    file.for_each_block([](const CallBlock&) {});
}

void read_and_report(std::string_view input) {
    const ProfileFile file(profile_of(input));
    report_on(file);
    refuse_if_damaged(file);
}

void read_and_export(std::string_view input) {
    const ProfileFile file(profile_of(input));
    const Summary summary(file.profile());
    std::uint64_t samples = 0;
    file.for_each_block([&](const CallBlock& block) { samples += block.samples.size(); });
    if (samples > most_samples_to_follow) return;

    Output nowhere(File::in_memory());
    write_matrix_market(nowhere, sum_of_patterns(file.profile(), summary.patterns), "");
    if (file.profile().run.has_timestamps()) {
        write_perfetto_trace(nowhere, summary, CallTable(summary, blocks_of(file)));
    }
    const TemporaryFolder folder;
    write_csv_tables(folder.path() / "tables", {}, summary, blocks_of(file));
    write_peer_files(folder.path() / "peer", {}, summary, blocks_of(file));
    refuse_if_damaged(file);
}

}  // namespace

void report_on_own_profile(File file) try {
    const ProfileFile profile(std::move(file));
    refuse_if_damaged(profile);
    report_on(profile);
} catch (const Error& error) {
    require(false, std::string("a profile was written that cannot be read: ") + error.what());
}

std::vector<Reader> profile_readers() {
    return {{"profile", read_and_report, profile_seeds}, {"export", read_and_export, profile_seeds}};
}

}  // namespace a2ascope::fuzz
