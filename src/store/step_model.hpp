#pragma once

#include <cstdint>
#include <span>

#include "model/bytes.hpp"
#include "model/call_block.hpp"

// Codes the steps from predicted to rounded times by learning which ranks, and which stretches of ranks, are hard to
// predict. That takes a quarter less room than zstd and far more time, so a running job never uses it.

namespace a2ascope {

/// `steps` has one for each sample, all below 2^32. `previous_of_kind` has an earlier call for each, or `UINT32_MAX`.
void encode_steps(const CallBlock& block, std::span<const std::uint32_t> previous_of_kind,
                  std::span<const std::uint64_t> steps, ByteWriter& out);
void decode_steps(ByteReader& in, const CallBlock& block, std::span<const std::uint32_t> previous_of_kind,
                  std::span<std::uint64_t> steps);

}  // namespace a2ascope
