#include "tune/report.hpp"

#include <algorithm>
#include <cmath>

#include "present/shell_word.hpp"
#include "tune/choice.hpp"
#include "tune/words.hpp"
#include "view/static_page.hpp"

namespace a2ascope::tune {
namespace {

std::string speed_up_text(const Gain& gain) {
    if (gain.checked == 0) return "not checked";
    const std::string least = fmt::format("{:.2f}x", gain.least);
    const std::string most = fmt::format("{:.2f}x", gain.most);
    return least == most ? least : least + " to " + most;
}

void show_contest(Page& page, const TuneResult& result, Contest contest) {
    page.heading(contest == by_library ? "The library's algorithms"
                                       : "a2ascope's own algorithms, for run --algorithm auto");
    std::vector<TableRow> rows;
    for (const Series& series : result.series) {
        for (const Band& band : series.bands[contest]) {
            if (band.contender == default_contender) continue;
            rows.push_back({{operation_name(series.method), format_count(series.ranks), bytes_text(band.block_bytes),
                             series.contenders[band.contender].name,
                             speed_up_text(gain_of({&series, 1}, contest, band.block_bytes))}});
        }
    }
    if (!rows.empty()) {
        using enum Column::Kind;
        page.table(
            {{"Operation", label}, {"Ranks"}, {"Bytes per block", label}, {"Algorithm", label}, {"Speed-up", label}},
            rows);
        page.blank_line();
    }
    page.paragraph(verdict_text(result, contest));
}

}  // namespace

Gain gain_of(std::span<const Series> all_series, Contest contest, exchange::Range block_bytes) {
    Gain gain;
    std::vector<double> speed_ups;
    double time_before = 0;
    double time_after = 0;
    for (const Series& series : all_series) {
        for (const Point& point : series.points) {
            if (!block_bytes.holds(point.block_bytes)) continue;
            const std::optional<Ratio> ratio = checked_ratio(point, contest);
            ++gain.points;
            if (is_unknown(series, point)) ++gain.unknown;
            if (point.verdicts[contest].contender != default_contender) ++gain.changed;
            if (point.verdicts[contest].withdrawn) ++gain.withdrawn;
            if (ratio) speed_ups.push_back(1 / ratio->median);
            const double rival = contest == by_own ? checked_ratio(point, by_library).value_or(Ratio{}).median : 1;
            const double time =
                rival * static_cast<double>(point.calls) * static_cast<double>(point.samples[0].times().median_ns);
            time_before += time;
            time_after += time * ratio.value_or(Ratio{}).median;
        }
    }
    if (time_after > 0) gain.of_profile = time_before / time_after;
    gain.checked = speed_ups.size();
    if (speed_ups.empty()) return gain;
    gain.least = std::ranges::min(speed_ups);
    gain.most = std::ranges::max(speed_ups);
    for (const double speed_up : speed_ups) gain.mean *= std::pow(speed_up, 1 / static_cast<double>(gain.checked));
    return gain;
}

std::string verdict_text(const TuneResult& result, Contest contest) {
    const Gain gain = gain_of(result.series, contest);
    const std::string points = format_count(gain.points, "point");
    const char* rival = contest == by_library ? "the default" : "the tuned library";
    if (gain.changed == 0 && 2 * gain.unknown > gain.points) {
        return fmt::format("No gain over {} was found, but {} of {} had too few samples to tell.", rival, gain.unknown,
                           points);
    }
    if (gain.changed == 0)
        return fmt::format("No gain over {}: nothing was faster beyond noise at any of {}.", rival, points);
    if (gain.checked == 0) {
        return fmt::format("These beat {} at {} of {}, but there was no time to measure the gain again.", rival,
                           gain.changed, points);
    }
    std::string text = fmt::format(
        "Gain over {}, measured again with fresh samples: {:.2f}x on average and up to {:.2f}x, "
        "at the {} of {} that change",
        rival, gain.mean, gain.most, gain.changed, points);
    text += gain.checked < gain.changed ? fmt::format(" ({} of them not measured again).", gain.changed - gain.checked)
                                        : ".";
    if (gain.of_profile) text += fmt::format(" The profile's calls together gain {:.2f}x.", *gain.of_profile);
    return text;
}

std::vector<std::string> caveats_of(const TuneResult& result) {
    std::vector<std::string> caveats;
    const Gain library = gain_of(result.series, by_library);
    std::vector<std::string> left_out;
    for (const Series& series : result.series) {
        if (series.points.empty())
            left_out.push_back(fmt::format("{} on {} ranks", operation_name(series.method), series.ranks));
    }
    if (result.signal != 0) caveats.emplace_back("The job was interrupted, and this is what it had found.");
    if (library.unknown > 0) {
        caveats.push_back(
            fmt::format("There was no time for enough samples at {}, which keep the default. A larger --budget "
                        "may find more.",
                        format_count(library.unknown, "point")));
    }
    if (!left_out.empty()) caveats.push_back("There was no time for " + joined(left_out) + ".");
    std::ranges::copy(result.notes, std::back_inserter(caveats));
    if (const std::size_t withdrawn = library.withdrawn + gain_of(result.series, by_own).withdrawn; withdrawn > 0) {
        caveats.push_back(fmt::format("At {} the fresh samples showed no gain, so the choice was withdrawn.",
                                      format_count(withdrawn, "point")));
    }
    if (library.checked > 0) {
        caveats.emplace_back(
            "The library reads its file only when a job starts, so its algorithms were measured again by "
            "forcing each as the file does.");
    }
    caveats.emplace_back(
        "Other sizes of communicator, and non-blocking and in-place calls, keep the library's default.");
    return caveats;
}

std::string text_of_tuning(const TuneResult& result, const std::filesystem::path& folder, TextStyle style) {
    Page page(style);
    page.paragraph(fmt::format("{}, {} on {}, {:.1f} s", result.library, format_count(result.rank_count, "rank"),
                               format_count(result.host_count, "host"), result.elapsed_s));
    for (const Contest contest : contests) show_contest(page, result, contest);
    page.heading("Notes");
    for (const std::string& caveat : caveats_of(result)) page.paragraph(caveat, "- ");
    page.blank_line();
    // Not wrapped, so that they can be copied.
    std::string text = page.text() + "To use the settings:  . " +
                       shell_word((std::filesystem::absolute(folder) / "env.sh").string()) + '\n';
    if (can_write_pages()) text += "The curves are in:    " + shell_word((folder / "tune.html").string()) + '\n';
    return text;
}

}  // namespace a2ascope::tune
