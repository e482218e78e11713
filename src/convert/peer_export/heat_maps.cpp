#include "convert/peer_export/heat_maps.hpp"

#include "analysis/text.hpp"
#include "convert/peer_export/peer_text.hpp"

namespace a2ascope::peer_export {
namespace {

void write_rank_bytes(Output& out, Rank rank, std::uint64_t bytes) {
    out.print("Rank ", rank, ": ", bytes, " bytes\n");
}

}  // namespace

void HeatMaps::write_lead(const Lead& lead, const CountBlocks& counts) {
    for (const Side side : both_sides) {
        const auto file = [&](std::string_view kind) {
            return fmt::format("{}_{}.rank{}-{}.md", series_.name(), kind, lead.rank, side_names[side]);
        };
        BytesByRank bytes_by_rank;
        series_.folder.add(file("heat-map"),
                           [&](Output& out) { bytes_by_rank = write_calls(out, lead, counts, side); });
        if (!series_.summary.host_map.hosts.empty()) {
            series_.folder.add(file("hosts-heat-map"), [&](Output& out) { write_hosts(out, bytes_by_rank); });
        }
        for (const auto& [rank, bytes] : bytes_by_rank) totals_[side][rank] += bytes;
    }
}

void HeatMaps::write_totals() const {
    for (const Side side : both_sides) {
        if (totals_[side].empty()) continue;
        series_.folder.add(fmt::format("heat-map-{}.md", side_names[side]), [&](Output& out) {
            out.text(version_header);
            for (const auto& [rank, bytes] : totals_[side]) write_rank_bytes(out, rank, bytes);
        });
    }
}

HeatMaps::BytesByRank HeatMaps::write_calls(Output& out, const Lead& lead, const CountBlocks& counts, Side side) const {
    std::vector<std::vector<std::uint64_t>> sums(lead.communicators.size());  // Each by communicator rank.
    std::vector<std::uint64_t> by_position;
    out.text(version_header);
    for (std::size_t index = 0; index < lead.calls.size(); ++index) {
        const LedCall& led = lead.calls[index];
        const CountBlock* block = counts.block_of(index);
        if (block == nullptr) continue;
        const std::vector<std::uint32_t>& positions = lead.communicators[led.communicator].positions;
        by_position.resize(positions.size());
        sums[led.communicator].resize(positions.size());
        for (std::size_t rank = 0; rank < positions.size(); ++rank) {
            by_position[positions[rank]] = counts.row_bytes(block->sides[side].rows[rank]);
            sums[led.communicator][rank] += by_position[positions[rank]];
        }
        out.print("# Call ", led.number, ":\n");
        std::size_t position = 0;
        for (const Rank rank : series_.table.ranks(*led.call)) write_rank_bytes(out, rank, by_position[position++]);
    }
    out.text("\n");

    BytesByRank bytes_by_rank;
    for (std::size_t id = 0; id < sums.size(); ++id) {
        const std::vector<Rank>& ranks = lead.communicators[id].group->ranks;
        for (std::size_t rank = 0; rank < sums[id].size(); ++rank) bytes_by_rank[ranks[rank]] += sums[id][rank];
    }
    return bytes_by_rank;
}

void HeatMaps::write_hosts(Output& out, const BytesByRank& bytes_by_rank) const {
    const HostMap& map = series_.summary.host_map;
    std::map<std::uint32_t, std::uint64_t> bytes_by_host;
    for (const auto& [rank, bytes] : bytes_by_rank) bytes_by_host[map.host_of_rank[rank]] += bytes;
    bytes_by_host.erase(no_id);
    out.text(version_header);
    for (const auto& [host, bytes] : bytes_by_host) {
        out.print("Host ", printable(map.hosts[host].name), ": ", bytes, " bytes\n");
    }
}

void write_rank_file(const Series& series) {
    const std::vector<Host>& hosts = series.summary.host_map.hosts;
    if (hosts.empty()) return;
    series.folder.add("rankfile.txt", [&](Output& out) {
        out.print("Total of ", hosts.size(), " nodes\n");
        for (const Host& host : hosts) {
            out.print("Host ", printable(host.name), " - ", host.ranks.size(), " ranks: ");
            write_list(out, host.ranks, analysis_separator);
            out.text("\n");
        }
    });
}

}  // namespace a2ascope::peer_export
