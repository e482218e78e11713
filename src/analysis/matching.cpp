#include "analysis/matching.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "analysis/content_hash.hpp"
#include "model/file_name.hpp"

namespace a2ascope {
namespace {

/// What two sites must share, beside the operation and the innermost function.
struct Likeness {
    bool callers;  ///< The functions and files of the whole stack.
    bool work;     ///< The number of calls and the bytes.
    bool places;   ///< Lines or, without them, offsets.
};

// Lines come late: when code moves by a few, one site can land on another's.
constexpr std::array likenesses{Likeness{true, false, false}, Likeness{true, true, false}, Likeness{true, false, true},
                                Likeness{false, true, false}};

std::uint64_t line_or_offset(const Frame& frame) {
    return frame.line != 0 ? frame.line : frame.offset;
}

struct UnmatchedSite {
    const CallSite* site;
    std::span<const Frame> frames;

    std::string key(Likeness likeness) const {
        ByteWriter key;
        key.number(site->operation.index());
        if (likeness.work) {
            key.number(site->usage.calls);
            key.number(site->usage.bytes);
        }
        for (const Frame& frame : likeness.callers || frames.empty() ? frames : frames.first(1)) {
            key.text(frame.function);
            if (likeness.callers || frame.function.empty()) {
                key.text(without_folder(frame.file.empty() ? frame.module : frame.file));  // Builds may lie anywhere.
            }
            if (likeness.places) key.number(line_or_offset(frame));
        }
        return std::string(key.view());
    }

    /// In the source, outermost caller first.
    bool operator<(const UnmatchedSite& other) const {
        const auto earlier = [](const Frame& a, const Frame& b) { return line_or_offset(a) < line_or_offset(b); };
        return std::lexicographical_compare(frames.rbegin(), frames.rend(), other.frames.rbegin(), other.frames.rend(),
                                            earlier);
    }
};

using UnmatchedSites = std::array<std::vector<UnmatchedSite>, 2>;

/// Where both runs have equally many sites of a kind, they are taken to be the same ones in the same order.
void match_alike(UnmatchedSites& unmatched, Likeness likeness, std::vector<Match>& matches) {
    std::map<std::string, UnmatchedSites> by_key;
    for (std::size_t run = 0; run < 2; ++run) {
        for (const UnmatchedSite& site : unmatched[run]) by_key[site.key(likeness)][run].push_back(site);
        unmatched[run].clear();
    }
    for (auto& entry : by_key) {
        UnmatchedSites& alike = entry.second;
        const bool pair_up = alike[0].size() == alike[1].size();
        for (std::size_t run = 0; run < 2; ++run) {
            std::stable_sort(alike[run].begin(), alike[run].end());
            if (!pair_up) unmatched[run].insert(unmatched[run].end(), alike[run].begin(), alike[run].end());
        }
        for (std::size_t index = 0; pair_up && index < alike[0].size(); ++index) {
            matches.push_back({alike[0][index].site->number, alike[1][index].site->number});
        }
    }
}

struct HashedPattern {
    std::uint64_t hash;
    MatrixId matrix;
    std::uint32_t number;
};

std::vector<HashedPattern> patterns_by_hash(const Summary& summary) {
    const std::vector<std::uint64_t> hashes = content_hashes(summary.profile);
    std::vector<HashedPattern> patterns;
    patterns.reserve(summary.patterns.size());
    for (const Pattern& pattern : summary.patterns)
        patterns.push_back({hashes[pattern.matrix], pattern.matrix, pattern.number});
    std::ranges::sort(patterns, {}, &HashedPattern::hash);
    return patterns;
}

}  // namespace

std::vector<Match> match_sites(const Summary& a, const Summary& b) {
    const std::array runs{&a, &b};
    UnmatchedSites unmatched;
    for (std::size_t run = 0; run < 2; ++run) {
        for (const CallSite& site : runs[run]->sites) {
            unmatched[run].push_back({&site, application_frames(runs[run]->stacks.frames(site.stack))});
        }
    }
    std::vector<Match> matches;
    for (const Likeness likeness : likenesses) match_alike(unmatched, likeness, matches);
    for (std::size_t run = 0; run < 2; ++run) {
        for (const UnmatchedSite& left : unmatched[run]) matches.emplace_back()[run] = left.site->number;
    }
    return matches;
}

std::vector<Match> match_patterns(const Summary& a, const Summary& b) {
    // In A's order of storage, so that whoever goes through a million of them reads memory in sequence.
    std::vector<Match> matches(a.profile.matrix_count());
    for (const Pattern& pattern : a.patterns) matches[pattern.matrix] = {pattern.number, 0};
    const std::vector<HashedPattern> of_a = patterns_by_hash(a);
    auto candidate = of_a.begin();
    for (const HashedPattern& pattern : patterns_by_hash(b)) {
        while (candidate != of_a.end() && candidate->hash < pattern.hash) ++candidate;
        const bool is_in_both = candidate != of_a.end() && candidate->hash == pattern.hash;
        (is_in_both ? matches[(candidate++)->matrix] : matches.emplace_back())[1] = pattern.number;
    }
    std::erase(matches, Match{});
    return matches;
}

}  // namespace a2ascope
