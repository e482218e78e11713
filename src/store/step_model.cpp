#include "store/step_model.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <vector>

#include "model/hash.hpp"
#include "store/bit_coder.hpp"

namespace a2ascope {
namespace {

/// Between chances and their log-odds, in 256ths. All in integers, so that every machine decodes alike.
struct Logistic {
    static constexpr int limit = 2047;
    std::array<std::int16_t, 2 * limit + 1> chances{};
    std::array<std::int16_t, certain> log_odds{};

    constexpr Logistic() {
        constexpr std::uint64_t one = std::uint64_t{1} << 32;
        constexpr std::uint64_t decay = 4'278'222'805;  // exp(-1/256)
        std::uint64_t odds_against = one;
        for (std::size_t odds = 0; odds <= limit; ++odds, odds_against = odds_against * decay / one) {
            chances[limit + odds] = static_cast<std::int16_t>(certain * one / (one + odds_against));
            chances[limit - odds] = static_cast<std::int16_t>(certain - chances[limit + odds]);
        }
        std::size_t odds = 0;
        for (std::size_t chance = 0; chance < log_odds.size(); ++chance) {
            while (odds + 1 < chances.size() && static_cast<std::size_t>(chances[odds]) < chance) ++odds;
            log_odds[chance] = static_cast<std::int16_t>(static_cast<int>(odds) - limit);
        }
    }

    int chance_of(std::int64_t odds) const {
        return chances[static_cast<std::size_t>(std::clamp<std::int64_t>(odds, -limit, limit) + limit)];
    }
};

constexpr Logistic logistic;

/// How often a question was answered yes: the mean of the first answers, and then a moving one.
class Frequency {
public:
    int log_odds() const { return logistic.log_odds[share_ >> 4]; }
    void learn(bool yes) {
        share_ = static_cast<std::uint16_t>(share_ + ((yes ? UINT16_MAX : 0) - share_) / divisor_);
        if (divisor_ < memory) ++divisor_;
    }

private:
    static constexpr std::uint16_t memory = 200;
    std::uint16_t share_ = 1 << 15;
    std::uint16_t divisor_ = 2;
};

/// Spells a step as yes-or-no questions. Each view of its surroundings has an opinion on each, and they are weighted
/// by how well they have done.
class StepModel {
public:
    static constexpr std::size_t views = 3;
    static constexpr std::size_t situations = 2048;
    using Situation = std::array<std::size_t, views>;

    StepModel() { weights_.fill({first_weight, first_weight, first_weight}); }

    template <class Coder>
    std::uint64_t code(Coder& coder, const Situation& situation, std::uint64_t step) {
        for (std::size_t view = 0; view < views; ++view) {
            current_[view] = frequencies_[view * situations + situation[view] % situations].data();
        }
        if (!ask(coder, is_nonzero, step != 0)) return 0;
        const std::size_t negative = ask(coder, is_negative, (step & 1) != 0) ? 1 : 0;
        const std::uint64_t size = (step + 1) / 2;
        const auto for_width = [&](std::size_t first, unsigned width) {
            return first + 2 * std::size_t{std::min(width, widths) - 1} + negative;
        };
        unsigned width = 1;
        while (width < 32 && ask(coder, for_width(is_wider, width), size >> width != 0)) ++width;
        std::uint64_t coded = 1;
        for (unsigned left = width - 1; left > 0; --left) {
            const bool bit = (size >> (left - 1) & 1) != 0;
            const bool one =
                coded == 1 ? ask(coder, for_width(is_in_upper_half, width), bit) : coder.code(bit, certain / 2);
            coded = 2 * coded + (one ? 1 : 0);
        }
        return 2 * coded - negative;
    }

private:
    static constexpr unsigned widths = 11;
    static constexpr std::size_t is_nonzero = 0;
    static constexpr std::size_t is_negative = 1;
    static constexpr std::size_t is_wider = 2;
    static constexpr std::size_t is_in_upper_half = is_wider + std::size_t{2} * widths;
    static constexpr std::size_t questions = is_in_upper_half + std::size_t{2} * widths;
    static constexpr unsigned weight_bits = 16;
    static constexpr std::int64_t first_weight = (1 << weight_bits) * 2 / 5;
    static constexpr unsigned learning_shift = 10;

    template <class Coder>
    bool ask(Coder& coder, std::size_t question, bool answer) {
        std::array<std::int64_t, views>& weights = weights_[question];
        std::array<int, views> opinions{};
        std::int64_t odds = 0;
        for (std::size_t view = 0; view < views; ++view) {
            opinions[view] = current_[view][question].log_odds();
            odds += weights[view] * opinions[view];
        }
        const int chance = logistic.chance_of(odds >> weight_bits);
        answer = coder.code(answer, chance);
        const int error = (answer ? certain : 0) - chance;
        for (std::size_t view = 0; view < views; ++view) {
            weights[view] += (error * opinions[view] + (1 << (learning_shift - 1))) >> learning_shift;
            current_[view][question].learn(answer);
        }
        return answer;
    }

    std::vector<std::array<Frequency, questions>> frequencies_{views * situations};
    std::array<std::array<std::int64_t, views>, questions> weights_{};
    std::array<Frequency*, views> current_{};
};

/// One of 12 classes by size.
std::size_t magnitude(std::uint64_t step) {
    return std::min<std::size_t>(std::bit_width(step), 11);
}

template <class Coder, class Step>
void code_steps(Coder& coder, const CallBlock& block, std::span<const std::uint32_t> previous_of_kind,
                std::span<Step> steps) {
    StepModel model;
    for (std::size_t call = 0; call < block.calls.size(); ++call) {
        const std::uint32_t previous = previous_of_kind[call];
        const std::size_t first_situation = spread(block.calls[call].kind) % StepModel::situations;
        std::array<std::uint64_t, 3> left{};
        for (std::size_t position = 0; position < block.samples_of(call).size(); ++position) {
            Step& step = steps[block.first_sample[call] + position];
            const std::uint64_t above = previous == UINT32_MAX ? 0 : steps[block.first_sample[previous] + position];
            const StepModel::Situation situation{
                first_situation + position, magnitude(2 * left[0] + left[1] + left[2]) * 12 + magnitude(above),
                ((magnitude(left[0]) * 2 + (left[0] & 1)) * 12 + magnitude(left[1])) * 4 + (left[1] & 1) * 2 +
                    (above & 1)};
            left = {model.code(coder, situation, step), left[0], left[1]};
            if constexpr (!std::is_const_v<Step>) step = left[0];
        }
    }
}

}  // namespace

void encode_steps(const CallBlock& block, std::span<const std::uint32_t> previous_of_kind,
                  std::span<const std::uint64_t> steps, ByteWriter& out) {
    if (std::ranges::all_of(steps, [](std::uint64_t step) { return step == 0; })) return out.text({});
    BitEncoder encoder;
    code_steps(encoder, block, previous_of_kind, steps);
    out.text(encoder.finish());
}

void decode_steps(ByteReader& in, const CallBlock& block, std::span<const std::uint32_t> previous_of_kind,
                  std::span<std::uint64_t> steps) {
    std::ranges::fill(steps, 0);
    const std::string_view bytes = in.text();
    if (bytes.empty()) return;
    BitDecoder decoder(bytes);
    code_steps(decoder, block, previous_of_kind, steps);
}

}  // namespace a2ascope
