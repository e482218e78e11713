#pragma once

#include <chrono>
#include <functional>

#include "analysis/hosts.hpp"
#include "measure/world.hpp"
#include "survey/instrument.hpp"
#include "survey/survey.hpp"

namespace a2ascope {

struct SurveyOptions {
    std::string folder;
    std::string name;  ///< If empty, the folder's.
    std::chrono::duration<double> budget{60};
    std::function<void(double)> on_progress = [](double) {};  ///< Told the share of the budget that is spent.
};

/// Fills in a survey that has been begun, and calls `after_part` whenever it has gained much.
void take_survey(const TimeSlot& slot, const HostMap& hosts, Survey& survey, const std::function<void()>& after_part);

struct SurveyOutcome {
    Survey survey;   ///< Only on rank 0.
    int signal = 0;  ///< The one that ended it early, if any did.
};

/// Every rank calls it. Rank 0 writes the files.
SurveyOutcome run_survey(World& world, const SurveyOptions& options);

}  // namespace a2ascope
