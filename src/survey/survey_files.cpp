#include "survey/survey_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "analysis/palette.hpp"
#include "convert/csv_table.hpp"
#include "convert/output_folder.hpp"
#include "present/json_writer.hpp"
#include "survey/survey_json.hpp"
#include "view/static_page.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t most_compared_surveys = 8;
constexpr const char* no_source = "/dev/null";

std::optional<std::uint64_t> if_measured(std::uint64_t amount) {
    return amount == 0 ? std::nullopt : std::optional(amount);
}

void write_curves_csv(Output& out, const Survey& survey) {
    CsvTable table(out, "measure,scope,load,ranks,bytes,unit,samples,calls_per_sample,p5,median,p99");
    for (const SurveyCurve& curve : survey.curves) {
        const std::string_view unit = curve.measure == "bandwidth" ? "bytes/s" : "ns";
        for (const auto& [bytes, calls, value] : curve.points) {
            table.row(curve.measure, curve.scope, curve.load, curve.ranks, bytes, unit, value.samples, calls, value.p5,
                      value.median, value.p99);
        }
    }
}

void write_links_csv(Output& out, const Survey& survey) {
    CsvTable table(out, "from,to,latency_ns,bytes_per_s");
    for (std::size_t from = 0; from < survey.map.latency_ns.size(); ++from) {
        for (std::size_t to = 0; to < survey.map.latency_ns.size(); ++to) {
            if (from == to) continue;
            table.row(survey.nodes[from].name, survey.nodes[to].name, if_measured(survey.map.latency_ns[from][to]),
                      if_measured(survey.map.bytes_per_s[from][to]));
        }
    }
}

void write_pairings_csv(Output& out, const Survey& survey) {
    CsvTable table(out,
                   "kind,number,pairs,message_bytes,samples,p5_bytes_per_s,median_bytes_per_s,p99_bytes_per_s,"
                   "slowest_from,slowest_to,slowest_bytes_per_s");
    for (const SurveyPairing& pairing : survey.pairings) {
        const Spread& rate = pairing.bytes_per_s;
        table.row(pairing.kind, pairing.number, pairing.pairs, pairing.message_bytes, rate.samples, rate.p5,
                  rate.median, rate.p99, pairing.slowest_from, pairing.slowest_to, pairing.slowest_bytes_per_s);
    }
}

constexpr std::array survey_tables{std::pair{"curves.csv", &write_curves_csv}, std::pair{"links.csv", &write_links_csv},
                                   std::pair{"pairings.csv", &write_pairings_csv}};

/// `surveys` are JSON texts.
void add_page(OutputFolder& folder, const std::vector<std::string>& surveys) {
    std::string list;
    for (const std::string& survey : surveys) list.append(list.empty() ? "[" : ",").append(survey);
    std::ostringstream palette;
    JsonWriter json(palette);
    json.object([&] { json.key("colours").values(heat_palette()); });
    const std::string page = static_page("survey", {{"surveys", list + "]"}, {"survey_palette", palette.str()}});
    folder.add(std::string(survey_page_name), [&](Output& out) { out.text(page); });
}

}  // namespace

SurveyFiles::SurveyFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
    OutputFolder trial(folder_, no_source);
    for (const std::string_view name : {survey_json_name, survey_page_name})
        trial.add(std::string(name), [](Output&) {});
    for (const auto& [name, write] : survey_tables) trial.add(name, [](Output&) {});
}

void SurveyFiles::save(const Survey& survey) {
    OutputFolder folder(folder_, no_source);
    folder.add(
        std::string(survey_json_name), [&](Output& out) { out.text(json_survey(survey)); }, has_saved_ ? "{" : "");
    folder.commit();
    has_saved_ = true;
}

void SurveyFiles::finish(const Survey& survey) {
    save(survey);
    OutputFolder folder(folder_, no_source);
    for (const auto& table : survey_tables) folder.add(table.first, [&](Output& out) { table.second(out, survey); });
    if (can_write_pages()) add_page(folder, {json_survey(survey)});
    folder.commit();
}

void write_comparison(const std::vector<std::string>& sources, const std::filesystem::path& folder) {
    if (sources.size() > most_compared_surveys)
        throw Error(fmt::format("a page holds at most {} surveys", most_compared_surveys));
    std::vector<std::string> names;
    std::vector<std::string> surveys;
    for (const std::string& source : sources) {
        Survey survey = read_survey(source);
        names.push_back(survey.name);
        if (const auto count = std::ranges::count(names, survey.name); count > 1)
            survey.name += fmt::format(" ({})", count);
        surveys.push_back(json_survey(survey));
    }
    OutputFolder output(folder, no_source);
    add_page(output, surveys);
    output.commit();
}

}  // namespace a2ascope
