#include <sstream>

#include "present/json_writer.hpp"
#include "present/quantities.hpp"
#include "tune/choice.hpp"
#include "tune/report.hpp"

namespace a2ascope::tune {
namespace {

std::string choice_name(const Series& series, std::size_t contender, Contest contest) {
    return contest == by_own && contender == default_contender ? "library" : series.contenders[contender].name;
}

void write_choices(JsonWriter& json, const TuneResult& result, Contest contest) {
    json.array([&] {
        for (const Series& series : result.series) {
            for (const Point* point : series.curve()) {
                json.object([&] {
                    json.member("operation", operation_name(series.method));
                    json.member("ranks", series.ranks);
                    json.member("block_bytes", point->block_bytes);
                    json.member("algorithm", choice_name(series, point->verdicts[contest].contender, contest));
                });
            }
        }
    });
}

void write_gain(JsonWriter& json, const Gain& gain) {
    json.member("points", gain.points);
    json.member("changed_points", gain.changed);
    json.member("checked_points", gain.checked);
    json.member_if(gain.checked > 0, "least_speed_up", gain.least);
    json.member_if(gain.checked > 0, "mean_speed_up", gain.mean);
    json.member_if(gain.checked > 0, "most_speed_up", gain.most);
}

void write_bands(JsonWriter& json, const Series& series, Contest contest) {
    json.objects(series.bands[contest], [&](const Band& band) {
        json.member("from_block_bytes", band.block_bytes.first);
        json.member_if(band.block_bytes.last != UINT64_MAX, "to_block_bytes", band.block_bytes.last);
        json.member("algorithm", choice_name(series, band.contender, contest));
        write_gain(json, gain_of({&series, 1}, contest, band.block_bytes));
    });
}

void write_point(JsonWriter& json, const Series& series, const Point& point) {
    json.member("block_bytes", point.block_bytes);
    json.member("pattern", point.pattern);
    json.member("calls", point.calls);
    json.key("times").array([&] {
        for (std::size_t contender = 0; contender < point.samples.size(); ++contender) {
            const Samples& samples = point.samples[contender];
            if (samples.count() == 0) continue;
            json.object([&] {
                const TimeDistribution times = samples.times();
                json.member("algorithm", series.contenders[contender].name);
                json.member("own", series.contenders[contender].own.has_value());
                json.member("samples", times.count);
                json.member("median_ns", times.median_ns);
                json.member("p5_ns", times.p5_ns);
                json.member("p95_ns", times.p95_ns);
                json.member("ratio", samples.ratio().median);
                json.member("ratio_low", samples.ratio().low);
                json.member("ratio_high", samples.ratio().high);
            });
        }
    });
}

}  // namespace

std::string json_of_tuning(const TuneResult& result) {
    std::ostringstream out;
    JsonWriter json(out);
    json.object([&] {
        json.member("written_by", "a2ascope tune");
        json.member("version", A2ASCOPE_VERSION);
        json.member("library", result.library);
        json.member("ranks", result.rank_count);
        json.member("hosts", result.host_count);
        json.member("date", format_date(result.unix_ns));
        json.member_if(result.profile.has_value(), "profile", result.profile.value_or(""));
        json.member("budget_s", result.budget_s);
        json.member("elapsed_s", result.elapsed_s);
        json.member("interrupted", result.signal != 0);
        json.key("notes").values(caveats_of(result));
        for (const Contest contest : contests) {
            json.key(contest == by_own ? "own_gain" : "gain").object([&] {
                const Gain gain = gain_of(result.series, contest);
                write_gain(json, gain);
                json.member_if(gain.of_profile.has_value(), "profile_speed_up", gain.of_profile.value_or(1));
                json.member("message", verdict_text(result, contest));
            });
            write_choices(json.key(contest == by_own ? "own_choices" : "choices"), result, contest);
        }
        json.key("series").objects(result.series, [&](const Series& series) {
            json.member("operation", operation_name(series.method));
            json.member("ranks", series.ranks);
            write_bands(json.key("bands"), series, by_library);
            write_bands(json.key("own_bands"), series, by_own);
            json.key("points").objects(series.points, [&](const Point& point) { write_point(json, series, point); });
        });
    });
    return out.str();
}

}  // namespace a2ascope::tune
