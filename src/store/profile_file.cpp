#include "store/profile_file.hpp"

#include "store/codec.hpp"
#include "store/section.hpp"
#include "store/stack_codec.hpp"
#include "store/table_reader.hpp"

namespace a2ascope {
namespace {

/// Reads every section but those of single calls.
class SummaryReader {
public:
    explicit SummaryReader(Profile& profile) : profile_(profile), tables_(profile) {}

    void read(const Section& section) {
        ByteReader packed(section.payload);
        const bool is_in_place = (section.type == SectionType::run) == (sections_read_ == 0) &&
                                 (section.type == SectionType::ranks) == (sections_read_ == 1);
        if (!is_in_place) throw Error("a section is out of place");
        ++sections_read_;
        if (section.type == SectionType::tables) return tables_.read_section(packed, unpacker_);
        ByteReader in(unpacker_.unpack(packed));
        switch (section.type) {
            case SectionType::run:
                profile_.run = decode_run_info(in);
                return;
            case SectionType::ranks:
                return read_ranks(in);
            case SectionType::stacks:
                return read_stacks(in);
            case SectionType::point_to_point:
                for (PointToPoint& sender : profile_.point_to_point) sender = {world_row(in), world_row(in)};
                return;
            case SectionType::rank_totals:
                return read_rank_totals(in);
            case SectionType::findings:
                return read_findings(in);
            case SectionType::end:
                profile_.clock_violation_ns = in.number();
                return;
            default:
                throw Error("a section is of an unknown type");
        }
    }

private:
    void read_ranks(ByteReader& in) {
        std::vector<RankInfo> ranks;  // Grows by what is there, not by what the run claims.
        while (ranks.size() < profile_.run.rank_count) ranks.push_back(decode_rank_info(in));
        profile_.ranks = std::move(ranks);
        profile_.point_to_point.resize(profile_.run.rank_count);
    }

    void read_stacks(ByteReader& in) {
        const bool is_imported = profile_.run.origin == Origin::collective_profiler;
        for (Stack& stack : decode_stacks(in.rest())) {
            for (Frame& frame : stack) frame.offset_is_in_function = is_imported && !frame.function.empty();
            profile_.stacks.push_back(std::move(stack));
        }
    }

    void read_rank_totals(ByteReader& in) {
        const std::uint32_t operation = in.index(Operation::count);
        std::vector<RankTotals> by_rank(profile_.run.rank_count);
        for (RankTotals& totals : by_rank) totals = decode_rank_totals(in);
        profile_.rank_totals[operation] = std::move(by_rank);
    }

    void read_findings(ByteReader& in) {
        profile_.checked = true;
        for (std::size_t count = in.count(); count > 0; --count) {
            profile_.findings.push_back(decode_finding(in, profile_.run.rank_count));
        }
    }

    RowId world_row(ByteReader& in) const { return tables_.row(in.number(), profile_.run.rank_count); }

    Profile& profile_;
    TableReader tables_;
    Unpacker unpacker_;
    std::size_t sections_read_ = 0;
};

}  // namespace

ProfileFile::ProfileFile(File file, const OnProgress& on_progress) : file_(std::move(file)) {
    const auto size = static_cast<double>(file_.size());
    std::uint64_t offset = read_profile_header(file_);
    SummaryReader summary(profile_);
    std::string buffer;
    try {
        for (bool ended = false; !ended;) {
            const Section section = read_section(file_, offset, buffer);
            if (section.type != SectionType::calls) {
                if (!section.intact) throw Error("a section fails its checksum");
                summary.read(section);
            } else if (section.intact) {
                block_offsets_.push_back(offset);
            } else if (profile_.damage.empty()) {  // Nothing else depends on single calls, so the rest is of use.
                profile_.damage = "the times of some calls fail their checksum at byte " + std::to_string(offset);
            }
            ended = section.type == SectionType::end;
            offset = section.next_offset;
            on_progress(static_cast<double>(offset) / size);
        }
        if (offset != file_.size()) throw Error("something follows the end of the profile");
    } catch (const Error& error) {
        profile_.damage = std::string(error.what()) + " at byte " + std::to_string(offset);
    }
    if (profile_.ranks.empty())
        throw Error(file_.path().string() + " is damaged, and nothing can be read: " + profile_.damage);
}

void ProfileFile::for_each_block(const std::function<void(const CallBlock&)>& visit,
                                 const OnProgress& on_progress) const {
    BlockReader reader(*this);
    CallBlock block;
    for (std::size_t index = 0; index < reader.count(); ++index) {
        on_progress(static_cast<double>(index) / static_cast<double>(reader.count()));
        reader.read(index, block);
        visit(block);
    }
}

BlockReader::BlockReader(const ProfileFile& file) : file_(file), codec_(file.profile().run) {
    const Profile& profile = file.profile();
    ranks_of_kind_.reserve(profile.kinds.size());
    for (const CallKind& kind : profile.kinds) {
        ranks_of_kind_.push_back(static_cast<std::uint32_t>(profile.groups[kind.group].ranks.size()));
    }
}

void BlockReader::read(std::size_t index, CallBlock& block) {
    const File& file = file_.file_;
    const std::uint64_t offset = file_.block_offsets_.at(index);
    try {
        ByteReader in(read_section(file, offset, buffer_).payload);
        codec_.decode(in, ranks_of_kind_, unpacker_, block);
    } catch (const Error& error) {
        throw Error(file.path().string() + " is damaged at byte " + std::to_string(offset) + ": " + error.what());
    }
}

}  // namespace a2ascope
