#pragma once

#include <deque>
#include <memory>
#include <numeric>
#include <random>
#include <variant>

#include "check/hang_watch.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope::check {

/// A job's ranks in one process, with the checker's own code.
class SimulatedRanks {
public:
    struct Process final : Surroundings {
        Process(SimulatedRanks& its_job, Rank its_rank)
            : job(its_job),
              rank(its_rank),
              rounds(*this, job.weights_),
              watch(*this, rounds, rank, job.size(), timeout_ns) {}

        void send(Rank to, const Packet& packet) override { post(to, packet); }
        void send(Rank to, std::string letter) override { post(to, std::move(letter)); }
        std::string stack_of(Site /*site*/) override { return encode_stack({}); }
        void report(Problem problem) override { job.problems.push_back(std::move(problem)); }

        void post(Rank to, std::variant<Packet, std::string> content) {
            ++messages;
            if (job.node_of_[to] != job.node_of_[rank]) ++messages_off_node;
            job.in_transit_.push_back({rank, to, depth + 1, std::move(content)});
        }

        SimulatedRanks& job;
        Rank rank;
        Rounds rounds;
        HangWatch watch;
        std::shared_ptr<Channel> world = std::make_shared<Channel>();
        std::uint64_t messages = 0;
        std::uint64_t messages_off_node = 0;
        std::uint32_t depth = 0;  ///< Of the longest chain of messages that has reached it.
    };
    static constexpr std::uint64_t timeout_ns = 1'000'000'000;

    /// Only a diagnosis needs each rank to list the others, which for all together takes P² of memory. With it,
    /// messages arrive in a random order; without, each takes one step.
    explicit SimulatedRanks(std::vector<std::uint32_t> node_of, bool can_diagnose = true)
        : node_of_(std::move(node_of)), weights_(1, size()), is_shuffled_(can_diagnose) {
        std::vector<Rank> all(size());
        std::iota(all.begin(), all.end(), 0);
        const Overlay overlay(all, node_of_);
        for (const Rank rank : all) {
            *ranks.emplace_back(*this, rank).world = {1, "world", can_diagnose ? all : std::vector<Rank>{}, rank,
                                                      overlay.place_of(rank)};
        }
    }

    static std::vector<std::uint32_t> in_blocks(std::uint32_t rank_count, std::uint32_t per_node) {
        std::vector<std::uint32_t> node_of(rank_count);
        for (Rank rank = 0; rank < rank_count; ++rank) node_of[rank] = rank / per_node;
        return node_of;
    }

    std::uint32_t size() const { return static_cast<std::uint32_t>(node_of_.size()); }

    /// Returns the round's id.
    std::uint64_t start(Rank rank, const Call& call) {
        const std::uint64_t id = ranks[rank].world->next_round();
        ranks[rank].rounds.start(std::make_unique<KeptRound>(id, ranks[rank].world, call, 0));
        return id;
    }

    void deliver_all() {
        while (!in_transit_.empty()) {
            if (is_shuffled_) std::swap(in_transit_.front(), in_transit_[random_() % in_transit_.size()]);
            const auto [from, to, depth, content] = std::move(in_transit_.front());
            in_transit_.pop_front();
            Process& receiver = ranks[to];
            receiver.depth = std::max(receiver.depth, depth);
            if (const auto* packet = std::get_if<Packet>(&content)) {
                receiver.rounds.receive(from, *packet);
            } else {
                deliver_letter(from, std::get<std::string>(content), receiver.rounds, receiver.watch);
            }
        }
    }

    bool is_settled() const {
        return std::ranges::all_of(ranks, [](const Process& process) { return process.rounds.kept_count() == 0; });
    }

    std::deque<Process> ranks;
    std::vector<Problem> problems;

private:
    struct Message {
        Rank from;
        Rank to;
        std::uint32_t depth;
        std::variant<Packet, std::string> content;
    };

    std::vector<std::uint32_t> node_of_;
    Weights weights_;
    bool is_shuffled_;
    std::deque<Message> in_transit_;
    std::mt19937 random_{1};
};

/// An all-to-all of `count` elements with each of `ranks`.
inline Call exchange_of(const Datatype& type, std::int64_t count, std::uint32_t ranks) {
    Call call;
    call.name = "MPI_Alltoall";
    for (const bool sends : {true, false}) call.add({sends, 0, ranks, nullptr, {{nullptr, 0, count}, &type}});
    return call;
}

inline Datatype basic_type(const char* name, std::int64_t bytes) {
    Layout layout;
    layout.add({0, bytes});
    return {TypeSignature::basic(name, static_cast<std::uint64_t>(bytes)), layout, {0, bytes}, bytes};
}

}  // namespace a2ascope::check
