#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "exchange/policy.hpp"
#include "journal/node_format.hpp"
#include "model/run_info.hpp"
#include "mpi/check/settings.hpp"

namespace a2ascope {

struct JobSettings {
    RunInfo run;  ///< Without the number of ranks and the time.
    std::filesystem::path output;
    std::filesystem::path program;
    bool named_by_default = false;
    bool all_ranks = false;
    bool expects_others = false;           ///< The launcher calls this process the first of several ranks.
    std::optional<double> notice_delay_s;  ///< None unless rank 0 has a terminal.
    std::string launch_id;
    Anchor first_anchor;
    std::optional<check::Settings> check;
    std::optional<exchange::Policy> policy;
    bool record = true;
};

/// Reads what `a2ascope run` and the launcher put in the environment, and removes the former.
JobSettings take_job_settings(const char* library_version);

}  // namespace a2ascope
