#include "survey/run_survey.hpp"

#include <algorithm>

#include "analysis/text.hpp"
#include "measure/machine.hpp"
#include "survey/curves.hpp"
#include "survey/job_instrument.hpp"
#include "survey/setting.hpp"
#include "survey/shared_links.hpp"
#include "survey/survey_files.hpp"

namespace a2ascope {
namespace {

constexpr double writing_share_of_budget = 0.04;

/// A block of 1 MiB for each rank if that takes no more than 64 MiB in a rank and 2 GiB in a node, as each buffer.
std::uint64_t agree_on_buffer_bytes(World& world, const HostMap& hosts) {
    std::uint64_t bytes = 0;
    if (world.rank() == 0) {
        const std::uint64_t mebibytes =
            std::min<std::uint64_t>({world.size(), 64, 2048 / fullest_host(hosts).ranks.size()});
        bytes = std::max(mebibytes << 20, largest_transfer_bytes);
    }
    world.maximise({&bytes, 1});
    return bytes;
}

bool has_results(const Survey& survey) {
    const auto has_points = [](const SurveyCurve& curve) { return !curve.points.empty(); };
    return survey.nodes.size() > 1 || std::ranges::any_of(survey.curves, has_points);
}

std::string folder_name(const std::string& folder) {
    return (std::filesystem::absolute(folder) / "").lexically_normal().parent_path().filename();
}

}  // namespace

void take_survey(const TimeSlot& slot, const HostMap& hosts, Survey& survey, const std::function<void()>& after_part) {
    NodeHealth health;
    if (hosts.hosts.size() > 1) {
        health = survey_node_map(slot.part(0.38), hosts, survey);
        after_part();
        survey_shared_links(slot.part(0.4), hosts, health, survey);
        after_part();
    }
    survey_messages(slot.part(0.5), hosts, health, survey);
    after_part();
    survey_collectives(slot, hosts, survey);
    survey.complete = slot.instrument().signal() == 0;
}

SurveyOutcome run_survey(World& world, const SurveyOptions& options) {
    const HostMap hosts = gather_hosts(world);
    JobInstrument instrument(world, agree_on_buffer_bytes(world, hosts));
    const double budget_ns = std::min(1e9 * options.budget.count(), 1e18);
    instrument.on_sample = [&] { options.on_progress(std::min(1.0, instrument.elapsed_ns() / budget_ns)); };

    Survey survey;
    instrument.lead([&] {
        SurveyFiles files(options.folder);
        survey = begin_survey(hosts, world.library());
        survey.name = printable(options.name.empty() ? folder_name(options.folder) : options.name);
        survey.budget_ns = static_cast<std::uint64_t>(budget_ns);
        const auto stamped = [&]() -> const Survey& {
            survey.time_ns = static_cast<std::uint64_t>(instrument.elapsed_ns());
            return survey;
        };
        const TimeSlot slot(instrument, (1 - writing_share_of_budget) * budget_ns - instrument.elapsed_ns());
        // A launcher that is interrupted kills its ranks a moment later, so results are saved as they come.
        take_survey(slot, hosts, survey, [&] {
            if (instrument.signal() == 0 && has_results(survey)) files.save(stamped());
        });
        if (instrument.signal() == 0 && world.size() > 1 && !has_results(survey)) {
            throw Error("nothing could be measured within the budget");
        }
        files.finish(stamped());
    });
    return {std::move(survey), instrument.signal()};
}

}  // namespace a2ascope
