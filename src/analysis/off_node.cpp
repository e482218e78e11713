#include "analysis/off_node.hpp"

#include <unordered_map>

#include "analysis/count_within.hpp"
#include "analysis/storage_order.hpp"

namespace a2ascope {
namespace {

/// Which positions of a set of ranks share a host.
class Seating {
public:
    Seating(std::span<const Rank> ranks, const HostMap& map) {
        std::unordered_map<std::uint32_t, std::uint32_t> index_of_host;
        for (std::uint32_t position = 0; position < ranks.size(); ++position) {
            const auto [entry, is_new] = index_of_host.try_emplace(map.host_of_rank[ranks[position]], hosts_.size());
            if (is_new) hosts_.emplace_back();
            hosts_[entry->second].positions.push_back(position);
            host_of_position_.push_back(entry->second);
        }
        is_known_ = !index_of_host.contains(no_id);
    }

    std::optional<std::uint64_t> off_node_bytes(const Profile& profile, std::span<const RowId> rows) {
        if (!is_known_) return std::nullopt;
        std::uint64_t bytes = 0;
        for (std::size_t sender = 0; sender < rows.size() && hosts_.size() > 1; ++sender) {
            const std::uint32_t host = host_of_position_[sender];
            Seats& seats = hosts_[host];
            if (seats.latest_row != rows[sender]) {
                seats.latest_row = rows[sender];
                seats.latest_bytes = 0;
                for_each_run(profile.row(rows[sender]),
                             [&](Run run) { seats.latest_bytes += run.value * positions_elsewhere(run, host); });
            }
            bytes += seats.latest_bytes;
        }
        return bytes;
    }

private:
    struct Seats {
        std::vector<std::uint32_t> positions;
        RowId latest_row = empty_row;  // The ranks of a host often send the same.
        std::uint64_t latest_bytes = 0;
    };

    std::uint64_t positions_elsewhere(Run run, std::uint32_t host) const {
        if (run.length() == 1) return host_of_position_[run.begin] == host ? 0 : 1;
        return run.length() - count_within(hosts_[host].positions, run);
    }

    std::vector<Seats> hosts_;
    std::vector<std::uint32_t> host_of_position_;
    bool is_known_ = false;
};

}  // namespace

std::vector<std::optional<std::uint64_t>> off_node_bytes_by_matrix(const Summary& summary) {
    const Profile& profile = summary.profile;
    std::vector<std::optional<std::uint64_t>> bytes(profile.matrix_count());
    std::unordered_map<std::uint32_t, Seating> seatings;
    for (const WeightedMatrix& pattern : in_order_of_storage(summary.patterns)) {
        const Matrix matrix = profile.matrix(pattern.matrix);
        Seating& seating =
            seatings.try_emplace(profile.rank_set_of(pattern.matrix), matrix.ranks, summary.host_map).first->second;
        bytes[pattern.matrix] = seating.off_node_bytes(profile, matrix.rows);
    }
    return bytes;
}

}  // namespace a2ascope
