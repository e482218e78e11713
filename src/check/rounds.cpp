#include "check/rounds.hpp"

namespace a2ascope::check {
namespace {

using Stage = Round::Stage;

/// The packets that close a round have its id plus 1.
std::uint64_t packet_id(const Round& round) {
    return round.id + (round.stage == Stage::closing ? 1 : 0);
}

}  // namespace

KeptRound::KeptRound(std::uint64_t its_id, std::shared_ptr<const Channel> its_channel, const Call& its_call,
                     Site its_site)
    : kept_channel_(std::move(its_channel)) {
    id = its_id;
    channel = kept_channel_.get();
    call = its_call;
    site = its_site;
    is_kept = true;
    for (std::uint32_t index = 0; index < call.flow_count; ++index) {
        Flow& flow = call.all_flows[index];
        Amounts& amounts = flow.amounts;
        auto& [counts, links, types, owners] = copies_[index];
        if (amounts.counts.values != nullptr) {
            counts.resize(flow.peers);
            for (std::uint32_t block = 0; block < flow.peers; ++block) counts[block] = amounts.counts[block];
            amounts.counts = {counts.data(), sizeof(std::int64_t)};
        }
        if (flow.links != nullptr) {
            links.assign(flow.links, flow.links + flow.peers);
            flow.links = links.data();
        }
        if (amounts.types != nullptr) {
            types.assign(amounts.types, amounts.types + flow.peers);
            amounts.types = types.data();
        }
        for (std::uint32_t block = 0; block < std::max<std::size_t>(types.size(), 1); ++block) {
            const Datatype& type = amounts.type_of(block);
            call.has_packed = call.has_packed || type.signature->has_packed();
            if (owners.empty() || owners.back().get() != &type) owners.push_back(type.weak_from_this().lock());
        }
    }
}

auto Rounds::sender_for(const Round& round) {
    return [this, id = packet_id(round)](Rank to, const Record& record) { surroundings_.send(to, Packet{id, record}); };
}

void Rounds::start(Round& round, const Record& own) {
    start_tally(round, own);
    open_.put(round.id, &round);
    advance(round);
}

void Rounds::start(std::unique_ptr<KeptRound> round) {
    Round& started = *round;
    kept_.emplace(started.id, std::move(round));
    start(started, weights_.record_of(started.call, started.channel->position));
}

void Rounds::start_tally(Round& round, const Record& own) {
    round.tally.start(round.channel->place, own, sender_for(round));
    if (early_.empty()) return;
    const auto [first, end] = early_.equal_range(packet_id(round));
    for (auto early = first; early != end; ++early) {
        round.tally.receive(early->second.first, early->second.second, sender_for(round));
    }
    early_.erase(first, end);
}

void Rounds::receive(Rank from, const Packet& packet) {
    Round* round = find(packet.round & ~std::uint64_t{1});
    if (round == nullptr || packet_id(*round) != packet.round) {
        early_.emplace(packet.round, std::pair(from, packet.record));
        return;
    }
    round->tally.receive(from, packet.record, sender_for(*round));
    advance(*round);
}

void Rounds::receive_statement(Rank from, std::string_view bytes) {
    ByteReader in(bytes);
    Round* round = find(in.word());
    if (round == nullptr) return;
    round->statements.push_back({from, std::string(in.rest())});
    advance(*round);
}

void Rounds::advance(Round& round) {
    if (round.stage == Stage::adding && round.tally.is_done()) {
        const Record& total = round.tally.total();
        round.stage = total.passes() ? Stage::done : Stage::failed;
        round.subject = subject_of(total);
        round.may_be_legal = round.subject == Subject::types && total.has_packed;
    }
    if (round.stage == Stage::adding) return;
    if (round.stage != Stage::done) diagnose(round);
    if (round.stage != Stage::done) return;
    const std::uint64_t id = round.id;
    open_.take(id);
    if (!round.is_kept) return;
    if (!static_cast<KeptRound&>(round).is_released) ++timely_count_;
    kept_.erase(id);
}

[[gnu::cold]] void Rounds::diagnose(Round& round) {
    const Diagnosis diagnosis{*round.channel, round.call, round.subject};
    if (round.stage == Stage::failed && round.site != no_site) {
        ByteWriter prefix;
        prefix.number(static_cast<std::uint64_t>(Letter::statement));
        prefix.word(round.id);
        diagnosis.send_statements(prefix.view(), surroundings_.stack_of(round.site), surroundings_);
        round.expected_statements = diagnosis.expected_statements();
        round.stage = Stage::comparing;
    }
    if (round.stage == Stage::comparing && round.statements.size() >= round.expected_statements) {
        if (auto problem = diagnosis.judge(round.statements, surroundings_.stack_of(round.site))) {
            surroundings_.report(std::move(*problem));
        }
        round.stage = Stage::closing;
        start_tally(round, {});
    }
    if (round.stage == Stage::closing && round.tally.is_done()) round.stage = Stage::done;
}

}  // namespace a2ascope::check
