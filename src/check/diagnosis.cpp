#include "check/diagnosis.hpp"

#include <map>
#include <tuple>

#include "model/wording.hpp"
#include "store/file.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope::check {
namespace {

constexpr std::size_t most_parties = 4;

template <class Visit>
void for_each_link(const Call& call, bool sends, Visit&& visit) {
    for (const Flow& flow : call.flows()) {
        for (std::uint32_t block = 0; block < flow.peers && flow.sends == sends; ++block) {
            if (flow.link(block).position == no_id) continue;
            const auto count = static_cast<std::uint64_t>(flow.amounts.counts[block]);
            visit(flow.link(block), Repeated{flow.amounts.type_of(block).signature, count});
        }
    }
}

/// What a rank says of its call. The texts are in the order of `topics`.
constexpr std::array topics{FindingKind::operation_mismatch, FindingKind::root_mismatch,
                            FindingKind::reduction_mismatch, FindingKind::in_place_mismatch};
struct Claim {
    Rank rank;
    std::array<std::string_view, topics.size()> texts;
    std::string_view stack;
};

std::string root_text(const Call& call) {
    if (!call.has_root) return {};
    if (call.named_root >= 0) return " with root " + std::to_string(call.named_root);
    return call.named_root == Call::own_root ? " with root MPI_ROOT" : " with root MPI_PROC_NULL";
}

Problem judge_terms(const Diagnosis& own, std::span<const Statement> statements) {
    std::vector<Claim> claims;
    Record roots;
    for (const auto& [from, bytes] : statements) {
        ByteReader in(bytes);
        Record record;
        std::memcpy(static_cast<void*>(&record), in.raw(sizeof record).data(), sizeof record);
        roots.add(record);
        claims.push_back({from, {in.text(), in.text(), in.text(), in.text()}, in.text()});
    }
    std::ranges::sort(claims, {}, &Claim::rank);
    const bool has_reductions = std::ranges::any_of(claims, [](const Claim& claim) { return !claim.texts[2].empty(); });
    // On an intercommunicator, ranks that agree on the root pass different numbers, and some pass no reduction.
    const auto is_disputed = [&](std::size_t topic) {
        if (topics[topic] == FindingKind::root_mismatch) return !roots.agrees();
        if (topics[topic] == FindingKind::reduction_mismatch)
            std::erase_if(claims, [&](const Claim& claim) { return has_reductions && claim.texts[topic].empty(); });
        return std::ranges::any_of(claims,
                                   [&](const Claim& claim) { return claim.texts[topic] != claims[0].texts[topic]; });
    };
    std::size_t topic = 0;
    while (topic + 1 < topics.size() && !is_disputed(topic)) ++topic;

    std::vector<FindingSide> parties;
    std::map<std::string_view, std::size_t> indices;
    for (const Claim& claim : claims) {
        const auto [entry, is_new] = indices.try_emplace(claim.texts[topic], parties.size());
        const std::string action = std::string(claim.texts[0]).append(topic > 0 ? claim.texts[topic] : "");
        if (is_new) parties.push_back({{}, action, decode_stack(claim.stack)});
        parties[entry->second].ranks.push_back(claim.rank);
    }
    // The fewest are the likeliest to be wrong, and of equally few the later.
    std::ranges::reverse(parties);
    std::ranges::stable_sort(parties, {}, [](const FindingSide& party) { return party.ranks.size(); });
    if (parties.size() > most_parties) parties.erase(parties.begin() + most_parties - 1, parties.end() - 1);

    std::string message = "On " + own.channel.name;
    for (const FindingSide& party : parties) {
        message += &party == parties.data() ? ", " : &party == &parties[1] ? ", but " : ", and ";
        message += format_ranks(party.ranks) + (party.ranks.size() == 1 ? " calls " : " call ") + party.action;
    }
    return {{topics[topic], message, parties}, true};
}

/// Names the first link that only one of its two ends lists.
std::optional<Problem> judge_links(const Diagnosis& own, std::span<const Statement> statements) {
    std::map<std::tuple<Rank, Rank, std::uint64_t>, int> surplus;
    std::map<Rank, std::string_view> stacks;
    for (const auto& [from, bytes] : statements) {
        ByteReader in(bytes);
        for (const bool sends : {true, false}) {
            while (const auto position = in.number()) {
                const Rank peer = own.channel.ranks[position - 1];
                surplus[{sends ? from : peer, sends ? peer : from, in.number()}] += sends ? 1 : -1;
            }
        }
        stacks[from] = in.text();
    }
    const auto odd = std::ranges::find_if(surplus, [](const auto& link) { return link.second != 0; });
    if (odd == surplus.end()) return std::nullopt;
    const bool is_sent = odd->second > 0;
    Rank lister = std::get<0>(odd->first);
    Rank other = std::get<1>(odd->first);
    if (!is_sent) std::swap(lister, other);
    const std::string name(own.call.name);
    const std::string message = describe_call(name, own.channel.name) + ": " + format_ranks({&lister, 1}) +
                                (is_sent ? " sends a block to " : " expects a block from ") +
                                format_ranks({&other, 1}) + ", whose topology has no " +
                                (is_sent ? "source" : "destination") + " for it";
    return Problem{{FindingKind::length_mismatch,
                    message,
                    {{{lister}, name, decode_stack(stacks[lister])}, {{other}, name, decode_stack(stacks[other])}}},
                   true};
}

struct Sent {
    Rank sender;
    Repeated block;
    std::string_view stack;
};

std::optional<Problem> compare(const Diagnosis& own, const Sent& sent, const Repeated& expected,
                               std::string_view own_stack) {
    const TypeSignature& sent_type = *sent.block.type;
    const TypeSignature& expected_type = *expected.type;
    const std::uint64_t sent_bytes = sent.block.count * sent_type.bytes();
    const std::uint64_t expected_bytes = expected.count * expected_type.bytes();
    const bool is_packed = sent_type.has_packed() || expected_type.has_packed();
    const std::optional<std::uint64_t> element = first_difference(sent.block, expected);
    const bool differs = element && !is_packed;
    if (!differs && sent_bytes == expected_bytes) return std::nullopt;

    const Rank receiver = own.channel.ranks[own.channel.position];
    const std::string from = format_ranks({&sent.sender, 1});
    const std::string to = format_ranks({&receiver, 1});
    const std::string given = describe(sent.block);
    const std::string wanted = describe(expected);
    const bool is_reduction = own.call.is_reduction();
    std::string message = describe_call(own.call.name, own.channel.name) + ": " + from;
    message += is_reduction ? " passes " + given + ", but " + to + " passes " + wanted
                            : " sends " + given + " to " + to + ", which expects " + wanted;
    if (differs && (given + wanted).find('{') != std::string::npos) {
        message += "; element " + std::to_string(*element) + " is " + sent_type.name_at(*element) + " against " +
                   expected_type.name_at(*element);
    }
    if (is_packed)
        message += " (" + format_count(sent_bytes, "byte") + " against " + format_count(expected_bytes) + ')';
    const std::string name(own.call.name);
    return Problem{{differs ? FindingKind::type_mismatch : FindingKind::length_mismatch,
                    message,
                    {{{sent.sender}, name + (is_reduction ? " with " : " sending ") + given, decode_stack(sent.stack)},
                     {{receiver}, name + (is_reduction ? " with " : " expecting ") + wanted, decode_stack(own_stack)}}},
                   sent_bytes != expected_bytes};
}

std::optional<Problem> judge_types(const Diagnosis& own, std::span<const Statement> statements,
                                   std::string_view own_stack) {
    std::map<std::pair<Rank, std::uint64_t>, ByteReader> by_link;
    for (const auto& [from, bytes] : statements) {
        ByteReader in(bytes);
        const std::uint64_t label = in.number();
        by_link[{from, label}] = in;
    }
    // One for each call: the first that stops the job, else the first. Another rank says more than this one itself.
    std::optional<Problem> worst;
    const Rank own_rank = own.channel.ranks[own.channel.position];
    for (const bool from_itself : {false, true}) {
        for_each_link(own.call, false, [&](Link link, const Repeated& expected) {
            const auto found = by_link.find({own.channel.ranks[link.position], link.label});
            if (found == by_link.end() || (found->first.first == own_rank) != from_itself || (worst && worst->stops))
                return;
            ByteReader in = found->second;
            std::optional<Problem> problem =
                compare(own, {found->first.first, decode_repeated(in), in.text()}, expected, own_stack);
            if (problem && (!worst || problem->stops)) worst = std::move(problem);
        });
    }
    return worst;
}

}  // namespace

std::string describe_call(std::string_view function, std::string_view communicator) {
    return std::string(function).append(communicator.empty() ? "" : " on ").append(communicator);
}

void Diagnosis::send_statements(std::string_view prefix, std::string_view own_stack, Surroundings& surroundings) const {
    const auto send = [&](std::uint32_t position, auto&& write) {
        ByteWriter out;
        out.raw(prefix);
        write(out);
        out.text(own_stack);
        surroundings.send(channel.ranks[position], std::string(out.view()));
    };
    if (subject == Subject::links) {
        return send(0, [&](ByteWriter& out) {
            for (const bool sends : {true, false}) {
                for_each_link(call, sends, [&](Link link, const Repeated&) {
                    out.number(link.position + 1);
                    out.number(link.label);
                });
                out.number(0);
            }
        });
    }
    if (subject == Subject::types) {
        return for_each_link(call, true, [&](Link link, const Repeated& block) {
            send(link.position, [&](ByteWriter& out) {
                out.number(link.label);
                encode(block, out);
            });
        });
    }
    send(0, [&](ByteWriter& out) {
        Call only_root = call;
        only_root.terms = {.root_is_on_first_side = call.terms.root_is_on_first_side};
        out.raw(bytes_of(only_root.record(channel.position)));
        out.text(call.name);
        out.text(root_text(call));
        out.text(std::string(call.is_reduction() ? " with " : "").append(reductions[call.terms.reduction].name));
        out.text(call.terms.in_place ? " with MPI_IN_PLACE" : " without MPI_IN_PLACE");
    });
}

std::size_t Diagnosis::expected_statements() const {
    if (subject != Subject::types) return channel.position == 0 ? channel.ranks.size() : 0;
    std::size_t count = 0;
    for_each_link(call, false, [&](Link, const Repeated&) { ++count; });
    return count;
}

std::optional<Problem> Diagnosis::judge(std::span<const Statement> statements, std::string_view own_stack) const {
    if (statements.empty()) return std::nullopt;
    if (subject == Subject::links) return judge_links(*this, statements);
    return subject == Subject::types ? judge_types(*this, statements, own_stack) : judge_terms(*this, statements);
}

}  // namespace a2ascope::check
