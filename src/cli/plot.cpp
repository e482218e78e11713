#include <fmt/core.h>

#include <filesystem>
#include <memory>

#include "analysis/heat_map.hpp"
#include "cli/commands.hpp"
#include "cli/matrix_options.hpp"
#include "cli/open_profile.hpp"
#include "cli/progress.hpp"
#include "convert/output.hpp"
#include "picture/picture.hpp"
#include "present/quantities.hpp"
#include "present/run_text.hpp"

namespace a2ascope {
namespace {

struct PlotArguments {
    ProfileOptions profile;
    MatrixOptions matrix;
    std::string output;
    std::optional<std::string> scale;
    std::optional<std::string> title;
    bool fit = false;
    bool by_host = false;
    bool members = false;
    bool shared_legend = false;
    bool cells_only = false;
    int size = default_map_pixels;

    ScaleKind scale_kind() const { return scale ? parse_scale(*scale) : ScaleKind::log; }
    bool is_fitted() const { return fit || !scale; }
};

HeatMap plotted_map(const PlotArguments& arguments, const Profile& profile, ChosenMatrix& chosen,
                    const HostMap& hosts) {
    if (arguments.members) return map_of_members(profile, chosen.pattern.value(), hosts);
    if (!arguments.by_host) return map_by_rank(std::move(chosen.matrix), hosts);
    if (hosts.hosts.empty())
        throw Error(arguments.profile.path + " does not say where ranks ran, which --by-host needs");
    return map_by_host(chosen.matrix, hosts);
}

ColourScale plotted_scale(const PlotArguments& arguments, const Profile& profile, const ChosenMatrix& chosen,
                          const HostMap& hosts, const HeatMap& map) {
    const ScaleKind kind = arguments.scale_kind();
    if (!follows_values(kind, arguments.is_fitted())) return make_scale(kind, false, {});
    return make_scale(kind, true,
                      arguments.shared_legend ? shared_distribution(profile, chosen.patterns, hosts, arguments.by_host)
                                              : map_distribution(map));
}

std::string plot_title(const PlotArguments& arguments, const ChosenMatrix& chosen) {
    if (arguments.title) return *arguments.title;
    if (arguments.matrix.point_to_point) return "Point-to-point messages";
    if (!chosen.pattern) return "Sum of all patterns";
    return fmt::format("Pattern {} of {}{}", chosen.pattern->number, format_count(chosen.patterns.size()),
                       arguments.matrix.expected ? ", as its receivers expected it" : "");
}

/// "8 ranks on 2 hosts · gpaw python si.py".
std::string plotted_job(const PlotArguments& arguments, const Profile& profile, const HostMap& hosts) {
    std::vector<std::string> words = profile.run.command;
    if (words.empty()) words.push_back(arguments.profile.path);
    const std::filesystem::path program = words.front();
    words.front() = (program.has_filename() ? program : program.parent_path()).filename();
    return fmt::format("{}{} · {}", format_count(profile.run.rank_count, "rank"),
                       hosts.hosts.empty() ? "" : " on " + format_count(hosts.hosts.size(), "host"),
                       command_line(words));
}

std::string plotted_traffic(const PlotArguments& arguments, const Profile& profile, const ChosenMatrix& chosen) {
    if (arguments.matrix.point_to_point) return "Totals of the whole run";
    if (chosen.pattern) {
        const Pattern& pattern = *chosen.pattern;
        const std::size_t members = profile.matrix(pattern.matrix).ranks.size();
        return fmt::format("{} per call · {}{} · {}", format_bytes(pattern.bytes_per_call),
                           format_count(pattern.usage.calls, "call"),
                           members < profile.run.rank_count ? " among " + format_count(members, "rank") : "",
                           operation_list(pattern.operations));
    }
    if (chosen.patterns.empty()) return "No all-to-all calls were found";
    Usage usage;
    OperationSet operations;
    for (const Pattern& pattern : chosen.patterns) {
        usage += pattern.usage;
        operations |= pattern.operations;
    }
    return fmt::format("{} in {} of {} · {}", format_bytes(usage.bytes), format_count(usage.calls, "call"),
                       format_count(chosen.patterns.size(), "pattern"), operation_list(operations));
}

Caption plot_caption(const PlotArguments& arguments, const Profile& profile, const ChosenMatrix& chosen,
                     const HostMap& hosts) {
    Caption caption{plot_title(arguments, chosen),
                    {plotted_traffic(arguments, profile, chosen), plotted_job(arguments, profile, hosts)},
                    fmt::format("{} scale", scale_name(arguments.scale_kind())),
                    {}};
    if (arguments.shared_legend) caption.notes.emplace_back("All patterns share this legend.");
    if (!profile.complete()) caption.notes.emplace_back("The profile is incomplete.");
    return caption;
}

/// Returns whether any bytes are on the map.
bool draw_plot(const PlotArguments& arguments, const Profile& profile) {
    const PictureFormat format = picture_format(arguments.output);
    const HostMap hosts = map_hosts(profile);
    ChosenMatrix chosen = choose_matrix(profile, arguments.profile, arguments.matrix);
    const ProgressLine progress("Drawing");
    const HeatMap map = plotted_map(arguments, profile, chosen, hosts);
    if (arguments.cells_only && map.size() > max_cells_only_side) {
        throw Error(
            fmt::format("--cells-only draws at most {} pixels a side, and this map has {}; leave it out, or add "
                        "--by-host",
                        format_count(max_cells_only_side), format_count(map.size())));
    }
    const ColourScale scale = plotted_scale(arguments, profile, chosen, hosts, map);

    Output out(arguments.output, arguments.profile.path);
    const ByteSink sink = [&](std::string_view bytes) { out.text(bytes); };
    if (arguments.cells_only) {
        write_cells(map, scale, format, sink);
    } else {
        write_figure({map, hosts, scale, plot_caption(arguments, profile, chosen, hosts), arguments.size}, format,
                     sink);
    }
    out.commit();
    return !map.is_empty();
}

void plot_profile(const PlotArguments& arguments) {
    // Wrong names are refused before a large profile is read.
    picture_format(arguments.output);
    arguments.scale_kind();
    const ProfileFile file = open_profile(arguments.profile.path);
    if (!draw_plot(arguments, file.profile())) {
        print_message(fmt::format("warning: the map is empty: no {} sent any bytes",
                                  arguments.matrix.point_to_point ? "point-to-point call" : "chosen all-to-all call"));
    }
    warn_of_missing_data(file.profile());
}

}  // namespace

void add_plot_command(CLI::App& app) {
    const auto arguments = std::make_shared<PlotArguments>();
    CLI::App& command = *app.add_subcommand("plot", "Draw a heat map as PNG or SVG");
    command.footer(
        "Examples:\n"
        "  a2ascope plot app.a2a --pattern 1 -o pattern1.png\n"
        "  a2ascope plot app.a2a --sum --by-host --scale linear --fit -o hosts.svg");
    arguments->profile.add_to(command);
    command.add_option("-o,--output", arguments->output, "The picture, whose name ends in .png or .svg")
        ->type_name("FILE")
        ->required();
    arguments->matrix.add_to(command);
    CLI::Option* pattern = command.get_option("--pattern");
    CLI::Option* expected = command.get_option("--expected");
    CLI::Option* by_host = command.add_flag("--by-host", arguments->by_host, "A cell for each pair of hosts");
    command.add_flag("--members", arguments->members, "Only the pattern's own ranks")
        ->needs(pattern)
        ->excludes(by_host, expected);
    command.add_option("--scale", arguments->scale, "decades, linear, log or quantile (default: log with --fit)")
        ->type_name("SCALE");
    command.add_flag("--fit", arguments->fit, "Stretch linear or log over the map's values");
    command.add_flag("--shared-legend", arguments->shared_legend, "Fit the scale to all patterns, to compare them")
        ->needs(pattern)
        ->excludes(expected);
    CLI::Option* title = command.add_option("--title", arguments->title, "Another title")->type_name("TEXT");
    CLI::Option* size =
        command
            .add_option("--size", arguments->size,
                        fmt::format("About how wide the map itself is, from {} to {}", min_map_pixels, max_map_pixels))
            ->type_name("PIXELS")
            ->capture_default_str()
            ->check(CLI::Range(min_map_pixels, max_map_pixels));
    command.add_flag("--cells-only", arguments->cells_only, "One pixel for each cell, and nothing else")
        ->excludes(title, size);
    command.callback([arguments] { plot_profile(*arguments); });
}

}  // namespace a2ascope
