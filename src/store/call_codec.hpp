#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/bounded_map.hpp"
#include "model/bytes.hpp"
#include "model/call_block.hpp"
#include "model/operation.hpp"
#include "model/run_info.hpp"
#include "store/compression.hpp"
#include "store/time_grid.hpp"

namespace a2ascope {

inline constexpr std::size_t max_block_calls = 16384;

/// Turns a block of calls into compressed columns and back. Each time is rounded to the grid and stored as its distance
/// from a prediction; the encoder tries every predictor on a part of the block and keeps the best.
class CallCodec {
public:
    explicit CallCodec(const RunInfo& run) : grid_(run.precision_ppm), is_imported_(run.origin != Origin::recorded) {}

    /// `forms` has an entry for each call.
    void encode(const CallBlock& block, std::span<const Form> forms, Packer& packer, ByteWriter& out);
    /// `ranks_of_kind` is the size of each kind's group.
    void decode(ByteReader& in, std::span<const std::uint32_t> ranks_of_kind, Unpacker& unpacker, CallBlock& block);

private:
    enum class Predictor : std::uint8_t {
        zero,
        previous_rank,
        same_kind,    // The same rank in the previous call of the same kind.
        common_exit,  // Durations only: every rank leaves when the last to arrive does.
        median,  // Imports only: of the two ranks before, and the previous rank plus its step in the last such call.
    };

    bool is_candidate(Predictor predictor, bool for_durations) const;
    /// An import is not in a job's way, so one that is to be small can take its time.
    bool models_steps() const { return is_imported_ && !grid_.exact(); }
    void link_kinds(const CallBlock& block);
    void find_last_arrivals(const CallBlock& block);
    /// Calls `visit(sample, predicted_code)` for a call's samples, each after those that its prediction reads.
    template <class Visit>
    void predict(const CallBlock& block, std::size_t call, Predictor predictor, const std::uint64_t* codes,
                 Visit&& visit) const;
    /// Calls `visit(call, predicted_ns, dropped_bits)`, which returns the last arrival as a reader sees it.
    template <class Visit>
    void predict_arrivals(const CallBlock& block, Visit&& visit) const;
    double estimate_bits(const CallBlock& block, Predictor predictor, const std::vector<std::uint64_t>& codes) const;
    void encode_codes(const CallBlock& block, bool for_durations, const std::vector<std::uint64_t>& codes,
                      Packer& packer, ByteWriter& out);
    void decode_codes(ByteReader& in, const CallBlock& block, bool for_durations, Unpacker& unpacker,
                      std::vector<std::uint64_t>& codes) const;

    TimeGrid grid_;
    bool is_imported_;
    std::uint64_t unit_ns_ = 1;
    BoundedMap latest_of_kind_{max_block_calls};
    std::vector<std::uint32_t> previous_of_kind_;
    std::vector<std::uint32_t> last_to_arrive_;  // For each call, a sample.
    std::vector<std::uint64_t> overlaps_;        // For each call, 1 unless it is blocking.
    std::vector<std::uint64_t> early_codes_;
    std::vector<std::uint64_t> duration_codes_;
    std::vector<std::uint64_t> column_;
};

}  // namespace a2ascope
