#pragma once

#include <span>

#include "model/bytes.hpp"
#include "model/profile.hpp"

// The encodings that journals, the merge and profiles share.

namespace a2ascope {

void encode(const RunInfo& run, ByteWriter& out);
void encode(const RankInfo& rank, ByteWriter& out);
void encode(const Group& group, ByteWriter& out);
/// As steps from `previous`, which are small and repeat when every call is of a new kind.
void encode(const CallKind& kind, const CallKind& previous, ByteWriter& out);
void encode(const CallTotals& totals, ByteWriter& out);
void encode(const RankTotals& totals, ByteWriter& out);
void encode(const CheckFinding& finding, ByteWriter& out);
void encode(const FindingShare& share, ByteWriter& out);

RunInfo decode_run_info(ByteReader& in);
RankInfo decode_rank_info(ByteReader& in);
/// Checks that the ranks are distinct and below `rank_count`.
Group decode_group(ByteReader& in, std::uint32_t rank_count);
CallKind decode_call_kind(ByteReader& in, const CallKind& previous);
CallTotals decode_call_totals(ByteReader& in);
RankTotals decode_rank_totals(ByteReader& in);
CheckFinding decode_finding(ByteReader& in, std::uint32_t rank_count);
FindingShare decode_finding_share(ByteReader& in);

}  // namespace a2ascope
