#include "check/wait_graph.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "model/hash.hpp"
#include "model/wording.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope::check {
namespace {

constexpr std::size_t most_waiting_sides = 8;

}  // namespace

void encode(const Wait& wait, ByteWriter& out) {
    out.word(wait.relayed_round);
    out.number(wait.serial);
    out.number(wait.any_of.size());
    for (const Need& need : wait.any_of) {
        out.number(need.rank);
        out.word(need.round);
    }
    out.number(wait.transfers.size());
    for (const Transfer& transfer : wait.transfers) {
        out.number(transfer.sends ? 1 : 0);
        out.number(transfer.peer);
        out.number(zigzag(transfer.tag));
        out.word(transfer.communicator);
    }
    out.number(wait.has_other_threads ? 1 : 0);
    out.text(wait.call);
    out.text(wait.stack);
}

Wait decode_wait(ByteReader& in) {
    Wait wait;
    wait.relayed_round = in.word();
    wait.serial = in.number();
    wait.any_of.resize(in.count());
    for (Need& need : wait.any_of) need = {in.number_as<Rank>(), in.word()};
    wait.transfers.resize(in.count());
    for (Transfer& transfer : wait.transfers) {
        transfer = {in.number() != 0, in.number_as<Rank>(), narrow<std::int32_t>(unzigzag(in.number())), in.word()};
    }
    wait.has_other_threads = in.number() != 0;
    wait.call = in.text();
    wait.stack = in.text();
    return wait;
}

WaitGraph::WaitGraph(Rank origin, Wait wait, std::uint32_t rank_count)
    : origin_{origin, 0}, rank_count_(rank_count), next_of_all_(0) {
    add_answer(origin_, std::move(wait));
}

std::optional<Need> WaitGraph::next_question() {
    for (; !questions_.empty(); questions_.pop_back()) {
        if (!answers_.contains(questions_.back())) return questions_.back();
    }
    for (; has_wildcard_ && next_of_all_ < rank_count_; ++next_of_all_) {
        if (!answers_.contains({next_of_all_, 0})) return Need{next_of_all_, 0};
    }
    return std::nullopt;
}

void WaitGraph::add_answer(Need question, Wait wait) {
    const Node node{question.rank, wait.relayed_round};
    answers_[question] = node;
    fingerprint_ = mix_well(fingerprint_ + node.rank, wait.serial + node.round);
    for (const Need& need : wait.any_of) {
        fingerprint_ = mix_well(fingerprint_ + need.rank, need.round);
        need.rank == any_rank ? void(has_wildcard_ = true) : questions_.push_back(need);
    }
    waits_.insert({node, std::move(wait)});
}

bool WaitGraph::has_match() const {
    for (const auto& [sender, wait] : waits_) {
        for (const Transfer& send : wait.transfers) {
            if (send.sends && send.peer == any_rank) return true;
            const auto receiver = waits_.find({send.peer, 0});
            if (!send.sends || receiver == waits_.end()) continue;
            const auto matches = [&, from = sender.rank](const Transfer& receive) {
                return !receive.sends && (receive.peer == any_rank || receive.peer == from) &&
                       (receive.tag == send.tag || receive.tag == Transfer::any_tag || send.tag == Transfer::any_tag) &&
                       (receive.communicator == send.communicator || receive.communicator == 0 ||
                        send.communicator == 0);
            };
            if (std::ranges::any_of(receiver->second.transfers, matches)) return true;
        }
    }
    return false;
}

bool WaitGraph::is_knot() const {
    std::multimap<Node, Node> waiters;
    for (const auto& [node, wait] : waits_) {
        for (const Need& need : wait.any_of) waiters.emplace(need.rank == any_rank ? origin_ : answers_.at(need), node);
    }
    std::set<Node> reached;
    for (std::vector<Node> open{origin_}; !open.empty();) {
        const auto [first, end] = waiters.equal_range(open.back());
        open.pop_back();
        for (auto edge = first; edge != end; ++edge) {
            if (reached.insert(edge->second).second) open.push_back(edge->second);
        }
    }
    return reached.size() == waits_.size() && !has_match();
}

Rank WaitGraph::culprit(Need need) const {
    for (std::size_t steps = 0; need.round != 0 && steps < waits_.size(); ++steps) {
        const std::vector<Need>& next = waits_.at(answers_.at(need)).any_of;
        if (next.size() != 1 || next.front().round != need.round) break;
        need = next.front();
    }
    return need.rank;
}

Problem WaitGraph::describe() const {
    std::vector<FindingSide> sides;
    std::map<std::pair<std::string, std::string_view>, std::size_t> indices;
    bool has_other_threads = false;
    for (const auto& [node, wait] : waits_) {
        if (node.round != 0) continue;
        has_other_threads = has_other_threads || wait.has_other_threads;
        std::set<Rank> culprits;
        for (const Need& need : wait.any_of) culprits.insert(culprit(need));
        const std::string whom =
            culprits.contains(any_rank) ? "any rank" : format_ranks(std::vector(culprits.begin(), culprits.end()));
        const std::string action = wait.call + (culprits.size() > 1 ? " for any of " : " for ") + whom;
        const auto [entry, is_new] = indices.try_emplace({action, wait.stack}, sides.size());
        if (is_new && sides.size() < most_waiting_sides) sides.push_back({{}, action, decode_stack(wait.stack)});
        if (entry->second < sides.size()) sides[entry->second].ranks.push_back(node.rank);
    }
    std::string message = has_other_threads ? "Deadlock, unless another thread ends it" : "Deadlock";
    for (const FindingSide& side : sides) {
        message += &side == sides.data() ? ": " : "; ";
        message += format_ranks(side.ranks) + (side.ranks.size() == 1 ? " waits in " : " wait in ") + side.action;
    }
    if (indices.size() > sides.size()) message += "; and " + format_count(indices.size() - sides.size(), "more wait");
    return {{has_other_threads ? FindingKind::slow_rank : FindingKind::deadlock, message, sides}, !has_other_threads};
}

}  // namespace a2ascope::check
