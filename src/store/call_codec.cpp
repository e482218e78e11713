#include "store/call_codec.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "model/hash.hpp"
#include "store/step_model.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t max_block_samples = std::size_t{1} << 27;
constexpr std::size_t trial_stride = 11;  // A prime, so that the trial does not fall in step with the program's loop.
constexpr std::uint64_t overlap_leeway_ns = 512;

/// Times from a coarse clock are all multiples of its tick, which need not be stored with each.
std::uint64_t common_unit(std::span<const Sample> samples) {
    std::uint64_t unit = 0;
    for (const Sample& sample : samples) {
        for (const std::uint64_t time : {sample.early_ns, sample.duration_ns}) {
            if (time != no_time && (unit == 0 || time % unit != 0)) unit = std::gcd(unit, time);
        }
        if (unit == 1) break;
    }
    return std::max<std::uint64_t>(unit, 1);
}

}  // namespace

bool CallCodec::is_candidate(Predictor predictor, bool for_durations) const {
    if (predictor == Predictor::common_exit) return for_durations;
    return predictor != Predictor::median || is_imported_;
}

void CallCodec::link_kinds(const CallBlock& block) {
    latest_of_kind_.clear();
    previous_of_kind_.resize(block.calls.size());
    for (std::uint32_t call = 0; call < block.calls.size(); ++call) {
        const std::uint64_t key = spread(block.calls[call].kind);
        previous_of_kind_[call] = latest_of_kind_.find(key);
        latest_of_kind_.set(key, call);
    }
}

void CallCodec::find_last_arrivals(const CallBlock& block) {
    last_to_arrive_.resize(block.calls.size());
    for (std::size_t call = 0; call < block.calls.size(); ++call) {
        std::uint32_t last = block.first_sample[call];
        for (std::uint32_t sample = last + 1; sample < block.first_sample[call + 1]; ++sample) {
            last = early_codes_[sample] - 1 < early_codes_[last] - 1 ? sample : last;  // Code 0 wraps and loses.
        }
        last_to_arrive_[call] = last;
    }
}

template <class Visit>
void CallCodec::predict(const CallBlock& block, std::size_t call, Predictor predictor, const std::uint64_t* codes,
                        Visit&& visit) const {
    const std::size_t begin = block.first_sample[call];
    const std::size_t end = block.first_sample[call + 1];
    const std::uint32_t previous = previous_of_kind_[call];
    const bool has_previous = previous != BoundedMap::missing;
    if (predictor == Predictor::zero) {
        for (std::size_t sample = begin; sample < end; ++sample) visit(sample, 0);
    } else if (predictor == Predictor::common_exit) {
        const std::size_t last = last_to_arrive_[call];
        visit(last, call == 0 ? 0 : codes[last_to_arrive_[has_previous ? previous : call - 1]]);
        const std::uint64_t transfer = grid_.value(codes[last]) - grid_.value(early_codes_[last]);
        for (std::size_t sample = begin; sample < end; ++sample) {
            if (sample != last) visit(sample, grid_.code(grid_.value(early_codes_[sample]) + transfer));
        }
    } else if (predictor == Predictor::median) {
        // Most ranks are on a level and a few far from it, which would mislead any single neighbour.
        const std::uint64_t* above = has_previous ? codes + block.first_sample[previous] : nullptr;
        visit(begin, has_previous ? above[0] : 0);
        for (std::size_t sample = begin + 1; sample < end; ++sample) {
            const std::uint64_t left = codes[sample - 1];
            const auto [low, high] = std::minmax(left, codes[std::max(sample - 1, begin + 1) - 1]);
            const std::uint64_t raised = left + (has_previous ? above[sample - begin] : 0);
            const std::uint64_t lowered = raised - std::min(raised, has_previous ? above[sample - begin - 1] : 0);
            visit(sample, std::clamp(lowered, low, high));
        }
    } else {
        const bool by_kind = predictor == Predictor::same_kind && has_previous;
        const std::size_t distance = by_kind ? begin - block.first_sample[previous] : 1;
        for (std::size_t sample = begin; sample < end; ++sample)
            visit(sample, sample == 0 ? 0 : codes[sample - distance]);
    }
}

template <class Visit>
void CallCodec::predict_arrivals(const CallBlock& block, Visit&& visit) const {
    std::uint64_t predicted_ns = 0;
    for (std::size_t call = 0; call < block.calls.size(); ++call) {
        const std::uint64_t code = duration_codes_[last_to_arrive_[call]];
        const std::uint64_t transfer_ns = code == 0 ? 0 : grid_.value(code) * unit_ns_;
        // A rank does nothing else during a blocking call, so its arrival may be late by a part of the transfer and
        // still come before the next. During a non-blocking call it makes others.
        const std::uint64_t leeway_ns = overlaps_[call] != 0 ? std::min(transfer_ns, overlap_leeway_ns) : transfer_ns;
        const auto shift = static_cast<unsigned>(std::bit_width(leeway_ns / arrival_steps_per_transfer / 2));
        predicted_ns = visit(call, predicted_ns, grid_.exact() ? 0 : shift) + transfer_ns;
    }
}

double CallCodec::estimate_bits(const CallBlock& block, Predictor predictor,
                                const std::vector<std::uint64_t>& codes) const {
    std::array<std::uint32_t, 256> low_bytes{};
    std::uint64_t high_bits = 0;
    std::uint64_t total = 0;
    for (std::size_t call = (block.calls.size() - 1) % trial_stride; call < block.calls.size(); call += trial_stride) {
        predict(block, call, predictor, codes.data(), [&](std::size_t sample, std::uint64_t predicted) {
            const std::uint64_t step = step_between(predicted, codes[sample]);
            ++low_bytes[step & 0xff];
            high_bits += std::bit_width(step >> 8);
            ++total;
        });
    }
    auto bits = static_cast<double>(high_bits);
    for (const double count : low_bytes) bits += count > 0 ? count * std::log2(static_cast<double>(total) / count) : 0;
    return bits;
}

void CallCodec::encode_codes(const CallBlock& block, bool for_durations, const std::vector<std::uint64_t>& codes,
                             Packer& packer, ByteWriter& out) {
    Predictor best = Predictor::zero;
    double fewest_bits = INFINITY;
    for (unsigned candidate = 0; candidate <= static_cast<unsigned>(Predictor::median); ++candidate) {
        if (!is_candidate(static_cast<Predictor>(candidate), for_durations)) continue;
        const double bits = estimate_bits(block, static_cast<Predictor>(candidate), codes);
        if (bits < fewest_bits) std::tie(best, fewest_bits) = std::pair(static_cast<Predictor>(candidate), bits);
    }
    column_.resize(codes.size());
    for (std::size_t call = 0; call < block.calls.size(); ++call) {
        predict(block, call, best, codes.data(), [&](std::size_t sample, std::uint64_t predicted) {
            column_[sample] = step_between(predicted, codes[sample]);
        });
    }
    out.number(static_cast<unsigned>(best));
    models_steps() ? encode_steps(block, previous_of_kind_, column_, out) : packer.pack_column(column_, out);
}

void CallCodec::decode_codes(ByteReader& in, const CallBlock& block, bool for_durations, Unpacker& unpacker,
                             std::vector<std::uint64_t>& codes) const {
    const auto predictor = static_cast<Predictor>(in.index(static_cast<unsigned>(Predictor::median) + 1));
    if (!is_candidate(predictor, for_durations)) throw Error("a column has an impossible predictor");
    codes.resize(block.samples.size());
    models_steps() ? decode_steps(in, block, previous_of_kind_, codes) : unpacker.unpack_column(in, codes);
    for (std::size_t call = 0; call < block.calls.size(); ++call) {
        predict(block, call, predictor, codes.data(), [&](std::size_t sample, std::uint64_t predicted) {
            codes[sample] = after_step(predicted, codes[sample]);
        });
    }
}

void CallCodec::encode(const CallBlock& block, std::span<const Form> forms, Packer& packer, ByteWriter& out) {
    unit_ns_ = common_unit(block.samples);
    out.number(block.calls.size());
    out.number(unit_ns_);

    const auto pack_steps = [&](auto member) {
        column_.resize(block.calls.size());
        for (std::size_t call = 0; call < block.calls.size(); ++call) {
            column_[call] = step_between(call == 0 ? 0 : block.calls[call - 1].*member, block.calls[call].*member);
        }
        packer.pack_column(column_, out);
    };
    pack_steps(&Call::kind);
    pack_steps(&Call::communicator);
    pack_steps(&Call::number);
    overlaps_.resize(forms.size());
    std::transform(forms.begin(), forms.end(), overlaps_.begin(), [](Form form) { return form != Form::blocking; });
    packer.pack_column(overlaps_, out);

    const auto code_of = [this](std::uint64_t ns) {
        return grid_.code(unit_ns_ > 1 && ns != no_time ? ns / unit_ns_ : ns);
    };
    early_codes_.resize(block.samples.size());
    duration_codes_.resize(block.samples.size());
    for (std::size_t sample = 0; sample < block.samples.size(); ++sample) {
        early_codes_[sample] = code_of(block.samples[sample].early_ns);
        duration_codes_[sample] = code_of(block.samples[sample].duration_ns);
    }
    link_kinds(block);
    find_last_arrivals(block);
    encode_codes(block, /*for_durations=*/false, early_codes_, packer, out);
    encode_codes(block, /*for_durations=*/true, duration_codes_, packer, out);

    // Imported calls have no timestamps.
    if (std::ranges::all_of(block.calls, [](const Call& call) { return call.last_arrival_ns == 0; })) return;
    column_.resize(block.calls.size());
    predict_arrivals(block, [&](std::size_t call, std::uint64_t predicted_ns, unsigned shift) {
        const std::uint64_t arrival_ns = (block.calls[call].last_arrival_ns + (std::uint64_t{1} << shift) - 1) >> shift;
        column_[call] = step_between(predicted_ns >> shift, arrival_ns);
        return arrival_ns << shift;
    });
    packer.pack_column(column_, out);
}

void CallCodec::decode(ByteReader& in, std::span<const std::uint32_t> ranks_of_kind, Unpacker& unpacker,
                       CallBlock& block) {
    block.clear();
    block.calls.resize(in.index(max_block_calls + 1));
    unit_ns_ = in.number();

    column_.resize(block.calls.size());
    const auto unpack_steps = [&]<class Number>(Number Call::*member) {
        unpacker.unpack_column(in, column_);
        std::uint64_t value = 0;
        for (std::size_t call = 0; call < block.calls.size(); ++call) {
            value = after_step(value, column_[call]);
            block.calls[call].*member = narrow<Number>(value);
        }
    };
    unpack_steps(&Call::kind);
    unpack_steps(&Call::communicator);
    unpack_steps(&Call::number);
    overlaps_.resize(block.calls.size());
    unpacker.unpack_column(in, overlaps_);

    for (const Call& call : block.calls) {
        if (call.kind >= ranks_of_kind.size()) throw Error("a call is of an unknown kind");
        block.first_sample.push_back(block.first_sample.back() + ranks_of_kind[call.kind]);
        if (block.first_sample.back() > max_block_samples) throw Error("a block of calls is too large");
    }
    block.samples.resize(block.first_sample.back());
    link_kinds(block);
    decode_codes(in, block, /*for_durations=*/false, unpacker, early_codes_);
    find_last_arrivals(block);
    decode_codes(in, block, /*for_durations=*/true, unpacker, duration_codes_);
    const auto time_of = [this](std::uint64_t code) { return code == 0 ? no_time : grid_.value(code) * unit_ns_; };
    for (std::size_t sample = 0; sample < block.samples.size(); ++sample) {
        block.samples[sample] = {time_of(early_codes_[sample]), time_of(duration_codes_[sample])};
    }

    if (in.done()) return;
    unpacker.unpack_column(in, column_);
    predict_arrivals(block, [&](std::size_t call, std::uint64_t predicted_ns, unsigned shift) {
        return block.calls[call].last_arrival_ns = after_step(predicted_ns >> shift, column_[call]) << shift;
    });
}

}  // namespace a2ascope
