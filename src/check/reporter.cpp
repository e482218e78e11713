#include "check/reporter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/hash.hpp"
#include "model/wording.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope::check {
namespace {

constexpr std::uint64_t suppressed = 1;

/// Ranks may meet the same sides in any order and number.
template <class Identify>
std::uint64_t hash_of(const Problem& problem, Identify&& identify) {
    std::vector<std::uint64_t> sides;
    sides.reserve(problem.finding.sides.size());
    for (const FindingSide& side : problem.finding.sides) sides.push_back(hash_bytes(identify(side.stack)));
    std::ranges::sort(sides);
    sides.erase(std::unique(sides.begin(), sides.end()), sides.end());
    std::uint64_t hash = mix_well(static_cast<std::uint64_t>(problem.finding.kind), problem.stops ? 1 : 0);
    for (const std::uint64_t side : sides) hash = mix_well(hash, side);
    return hash | 2;
}

}  // namespace

std::string format_finding(const CheckFinding& finding) {
    std::string text;
    for (const FindingSide& side : finding.sides) {
        std::string line = call_place(side.stack, true) + ": ";
        if (text.empty()) {
            line.append(severity_of(finding.kind))
                .append(": " + finding.message + " [")
                .append(name_of(finding.kind)) += ']';
        } else {
            line += "note: " + format_ranks(side.ranks) +
                    (side.ranks.size() == 1 ? " is here, in " : " are here, in ") + side.action;
        }
        std::ranges::replace_if(
            line, [](unsigned char byte) { return byte < ' ' || byte == 127; }, '?');
        text += line + '\n';
    }
    return text;
}

Reporter::Verdict Reporter::report(std::span<const Problem> problems) {
    std::vector<std::uint64_t> hashes;
    std::vector<std::pair<std::uint64_t, Ledger::Turn>> claims;
    std::vector<Problem> own;
    for (const Problem& problem : problems) {
        const std::uint64_t hash = hashes.emplace_back(hash_of(problem, encode_stack));
        if (!share_keys_.try_emplace(hash, suppressed).second || suppressions_.covers(problem.finding.kind)) continue;
        if (claims.emplace_back(hash, ledger_.claim(hash)).second != Ledger::Turn::mine) continue;
        own.push_back(problem);
        if (problem.stops) ledger_.note_stop(hash);
    }

    // All of its own first, as the others may be waiting for those.
    Verdict verdict = Verdict::goes_on;
    own = resolve(std::move(own));
    auto resolved = own.begin();
    for (const auto& [hash, turn] : claims) {
        if (turn != Ledger::Turn::mine) continue;
        bool has_printed = false;
        ledger_.settle(hash, share_keys_[hash] = tell(*resolved, has_printed));
        if (has_printed && resolved->stops) verdict = Verdict::stops;
        ++resolved;
    }
    for (const auto& [hash, turn] : claims) {
        if (turn != Ledger::Turn::mine) share_keys_[hash] = ledger_.await(hash, turn);
    }

    for (std::size_t index = 0; index < problems.size(); ++index) {
        const std::uint64_t key = share_keys_[hashes[index]];
        if (key == suppressed) continue;
        count(key, problems[index].finding);
        if (problems[index].stops) verdict = std::max(verdict, Verdict::another_rank_stops);
    }
    return verdict;
}

std::vector<Problem> Reporter::resolve(std::vector<Problem> problems) const {
    if (problems.empty()) return problems;
    StackEncoder encoder;
    for (const Problem& problem : problems) {
        for (const FindingSide& side : problem.finding.sides) encoder.add(side.stack);
    }
    std::vector<Stack> stacks = decode_stacks(outlets_.resolve_stacks(encoder.finish()));
    std::size_t next = 0;
    for (Problem& problem : problems) {
        for (FindingSide& side : problem.finding.sides) side.stack = std::move(stacks.at(next++));
    }
    return problems;
}

std::uint64_t Reporter::tell(Problem resolved, bool& has_printed) {
    if (suppressions_.covers(resolved.finding)) return suppressed;
    const std::uint64_t key = hash_of(resolved, [](const Stack& stack) { return call_place(stack, true); });
    const Ledger::Turn turn = ledger_.claim(key);
    has_printed = turn == Ledger::Turn::mine;
    if (!has_printed) {
        ledger_.await(key, turn);
        return key;
    }
    // The job may end at any moment, and printing waits for the launcher. Other ranks learn of it only after both.
    outlets_.save({key, resolved.finding});
    outlets_.print(format_finding(resolved.finding));
    resolved.finding.count = 0;
    shares_[key] = std::move(resolved.finding);
    ledger_.settle(key, key);
    return key;
}

void Reporter::count(std::uint64_t key, CheckFinding finding) {
    if (is_error(finding.kind) && !std::exchange(has_errors_, true)) ledger_.note_failure();
    const auto [entry, is_new] = shares_.try_emplace(key);
    CheckFinding& share = entry->second;
    if (is_new) share.count = 0;
    finding.message.clear();
    for (FindingSide& side : finding.sides) side = {std::move(side.ranks), {}, {}};
    const std::uint64_t before = share.count;
    add_occurrences(share, finding);
    if (std::bit_width(before) != std::bit_width(share.count)) outlets_.save({key, share});
}

void Reporter::finish() {
    for (const auto& [key, share] : shares_) outlets_.save({key, share});
}

}  // namespace a2ascope::check
