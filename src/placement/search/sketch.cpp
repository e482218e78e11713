#include "placement/search/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace a2ascope::search {
namespace {

using Senders = std::span<const std::uint32_t>;
using Runs = std::span<const Run>;

/// Leaves out the diagonal everywhere, since no layout changes it.
class Sketcher {
public:
    Sketcher(std::uint32_t size, const Messages& messages, double weight)
        : size_(size), messages_(messages), weight_(weight) {
        sketch_.shares.resize(size);
        sketch_.links.resize(size);
    }

    Sketch make(const SketchLimits& limits, Random& random) && {
        constexpr std::uint32_t few_ranks = 8;  // Their links are as quick as factors, and exact.
        add_up();
        const bool fits = cells_ <= limits.cells || size_ <= few_ranks;
        const bool may_factor = limits.may_have_factors && size_ > few_ranks && (!fits || is_full());
        if (may_factor) fit_factors();
        sketch_.is_uniform = is_constant_ && cells_ == std::uint64_t{size_} * (size_ - 1);
        if (may_factor && is_full() && (is_constant_ || (limits.may_read_every_cell && factors_are_exact()))) {
            sketch_.has_factors = true;
        } else if (fits) {
            scale_factors(0);
            link_every_cell();
        } else {
            sketch_.has_factors = may_factor;
            if (limits.may_read_every_cell || !may_factor) link_samples(limits.cells / sender_count_ + 1, random);
        }
        for (std::vector<Link>& links : sketch_.links) merge_links(links);
        return std::move(sketch_);
    }

private:
    void add_up() {
        std::vector<std::uint64_t> steps(size_ + 1);
        std::uint64_t usual = 0;
        messages_([&](Senders senders, Runs runs) {
            std::uint64_t bytes = 0;
            std::uint64_t cells = 0;
            for (const Run& run : runs) {
                bytes += run.value * run.length();
                cells += run.length();
                steps[run.begin] += run.value * senders.size();
                steps[run.end] -= run.value * senders.size();
                if (run.length() == 1 && senders.size() == 1 && run.begin == senders.front()) continue;
                if (usual == 0) usual = run.value;
                is_constant_ = is_constant_ && run.value == usual;
            }
            for (const std::uint32_t sender : senders) {
                const std::uint64_t own = value_at(runs, sender);
                steps[sender] -= own;
                steps[sender + 1] += own;
                cells_ += cells - (own > 0 ? 1 : 0);
                sketch_.shares[sender].sent = weight_ * static_cast<double>(bytes - own);
            }
        });
        std::uint64_t received = 0;
        for (std::uint32_t position = 0; position < size_; ++position) {
            Share& share = sketch_.shares[position];
            received += steps[position];
            share.received = weight_ * static_cast<double>(received);
            bytes_ += share.sent;
            sender_count_ += share.sent > 0 ? 1 : 0;
            receiver_count_ += received > 0 ? 1 : 0;
            both_count_ += share.sent > 0 && received > 0 ? 1 : 0;
        }
    }

    /// Every sender sends to every receiver.
    bool is_full() const { return cells_ > 0 && cells_ == sender_count_ * receiver_count_ - both_count_; }

    /// Scales rows and columns in turn until their sums are right.
    void fit_factors() {
        const auto scale = [&](double Share::*factor, double Share::*other_factor, double Share::*sum) {
            double others = 0;
            for (const Share& share : sketch_.shares) others += share.*other_factor;
            for (Share& share : sketch_.shares) {
                const double partners = others - share.*other_factor;
                share.*factor = partners > 0 ? share.*sum / partners : 0;
            }
        };
        for (Share& share : sketch_.shares) share.receive_factor = share.received > 0 ? 1 : 0;
        for (int round = 0; round < (is_constant_ && is_full() ? 1 : 16); ++round) {
            scale(&Share::send_factor, &Share::receive_factor, &Share::sent);
            scale(&Share::receive_factor, &Share::send_factor, &Share::received);
        }
    }

    void scale_factors(double by) {
        for (Share& share : sketch_.shares) {
            share.send_factor *= by;
            if (by == 0) share.receive_factor = 0;
        }
    }

    /// Calls `visit(receiver, bytes, bytes that the factors give)`.
    template <class Visit>
    void for_each_receiver(Senders senders, Runs runs, Visit&& visit) {
        const double send_factor = sketch_.shares[senders.front()].send_factor;
        for (const Run& run : runs) {
            sketch_.cells_read += run.length();
            const double bytes = weight_ * static_cast<double>(run.value);
            for (std::uint32_t receiver = run.begin; receiver < run.end; ++receiver) {
                if (senders.size() == 1 && receiver == senders.front()) continue;
                visit(receiver, bytes, send_factor * sketch_.shares[receiver].receive_factor);
            }
        }
    }

    bool factors_are_exact() {
        bool is_exact = true;
        messages_([&](Senders senders, Runs runs) {
            if (!is_exact) return;
            for_each_receiver(senders, runs, [&](std::uint32_t, double bytes, double fitted) {
                is_exact = is_exact && std::abs(bytes - fitted) <= 1e-9 * bytes;
            });
        });
        return is_exact;
    }

    void link(std::uint32_t sender, std::uint32_t receiver, double bytes) {
        if (sender == receiver) return;
        sketch_.links[sender].push_back({receiver, bytes});
        sketch_.links[receiver].push_back({sender, bytes});
        linked_bytes_ += bytes;
    }

    void link_every_cell() {
        messages_([&](Senders senders, Runs runs) {
            for_each_receiver(senders, runs, [&](std::uint32_t receiver, double bytes, double) {
                for (const std::uint32_t sender : senders) link(sender, receiver, bytes);
            });
        });
    }

    /// Draws cells in proportion to what they have above the factors, which are then left with the rest.
    void link_samples(std::uint64_t per_sender, Random& random) {
        std::vector<Link> running_excess;
        messages_([&](Senders senders, Runs runs) {
            double excess = 0;
            running_excess.clear();
            for_each_receiver(senders, runs, [&](std::uint32_t receiver, double bytes, double fitted) {
                if (bytes > fitted) running_excess.push_back({receiver, excess += bytes - fitted});
            });
            if (running_excess.empty()) return;
            const double stride = excess / static_cast<double>(per_sender);
            for (const std::uint32_t sender : senders) {
                const double offset = random.fraction();
                auto cell = running_excess.begin();
                for (std::uint64_t sample = 0; sample < per_sender; ++sample) {
                    const double point = (static_cast<double>(sample) + offset) * stride;
                    cell = std::ranges::lower_bound(cell, running_excess.end() - 1, point, {}, &Link::bytes);
                    link(sender, cell->unit, stride);
                }
            }
        });
        scale_factors(std::max(0.0, 1 - linked_bytes_ / bytes_));
    }

    std::uint32_t size_;
    const Messages& messages_;
    double weight_;
    Sketch sketch_;
    std::uint64_t cells_ = 0;
    std::uint64_t sender_count_ = 0;
    std::uint64_t receiver_count_ = 0;
    std::uint64_t both_count_ = 0;
    bool is_constant_ = true;  // All that is not zero is the same.
    double bytes_ = 0;
    double linked_bytes_ = 0;
};

}  // namespace

Sketch sketch_matrix(std::uint32_t size, const Messages& messages, double weight, const SketchLimits& limits,
                     Random& random) {
    return Sketcher(size, messages, weight).make(limits, random);
}

}  // namespace a2ascope::search
