#pragma once

#include <map>
#include <memory>
#include <vector>

#include "measure/engine.hpp"
#include "survey/instrument.hpp"

namespace a2ascope {

/// What all of a rank's probes share.
struct ProbeKit {
    World& world;
    std::vector<char> send_buffer = {};
    std::vector<char> receive_buffer = {};
    Blocks sent = {};
    Blocks received = {};
    std::map<std::uint64_t, std::unique_ptr<Party>> parties = {};  ///< Of the first so many ranks.
};

/// This rank's part in a probe of `set`. Every rank makes its candidates in the same order.
std::unique_ptr<Candidate> make_candidate(ProbeKit& kit, const ProbeSet& set, const Probe& probe);

}  // namespace a2ascope
