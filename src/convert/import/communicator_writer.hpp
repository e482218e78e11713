#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "convert/import/join.hpp"
#include "store/profile_writer.hpp"

namespace a2ascope::importing {

/// Writes one communicator's calls. The files go by communicator rank, and a profile by position among world ranks.
class CommunicatorWriter {
public:
    /// `tables` holds the count blocks' matrices, and gets those that have to be transposed.
    CommunicatorWriter(ProfileWriter& writer, Profile& tables, const Communicator& communicator);

    void write(std::uint64_t number, TimeReader& durations, TimeReader& waits);

private:
    std::uint32_t kind_of(const Stretch& stretch);
    void add_counts(const Stretch& stretch, CallKind& kind);
    MatrixId add_matrix(MatrixId by_member);
    RowId add_row(RowId by_member);
    RowId add_type_sizes(const CountBlock* block);
    void fill_samples(std::uint64_t Sample::*time, const TimeBlock* block, TimeReader& reader);

    ProfileWriter& writer_;
    Profile& tables_;
    const Communicator& communicator_;
    std::uint32_t group_;
    std::vector<Rank> sorted_ranks_;
    std::vector<std::uint32_t> position_of_member_;
    bool is_in_order_;

    /// By each side's matrix and datatype size, the stack, and which times there are.
    std::map<std::tuple<MatrixId, std::uint64_t, MatrixId, std::uint64_t, std::uint32_t, bool, bool>, std::uint32_t>
        kinds_;
    std::unordered_map<RowId, RowId> written_rows_;
    RowBuilder builder_;
    std::vector<Sample> samples_;
};

}  // namespace a2ascope::importing
