#include "cli/matrix_options.hpp"

#include "analysis/timing.hpp"
#include "cli/progress.hpp"

namespace a2ascope {

void MatrixOptions::add_to(CLI::App& command) {
    CLI::Option* one = command.add_option("--pattern", pattern, "Only pattern K of the report")
                           ->type_name("K")
                           ->check(counting_number());
    CLI::Option* all = command.add_flag("--sum", sum, "Every pattern times its weight (the default matrix)");
    all->excludes(one);
    command.add_flag("--expected", expected, "What the pattern's receivers expected")->needs(one);
    command.add_flag("--point-to-point", point_to_point, "The bytes of point-to-point messages")
        ->excludes(one, all, command.get_option("--op"));
}

ChosenMatrix choose_matrix(const Profile& profile, const ProfileOptions& source, const MatrixOptions& options) {
    if (options.point_to_point) {
        if (profile.run.origin != Origin::recorded) throw Error("collective_profiler does not record point-to-point");
        return {point_to_point_matrix(profile), {}, {}};
    }
    if (!run_time(profile).known.bytes) throw Error(source.path + " has no counts, which a matrix needs");
    const ProgressLine progress("Analysing");
    const Selection selection(profile, source.operations());
    std::vector<Pattern> patterns = number_patterns(selection);
    if (!options.pattern) return {sum_of_patterns(profile, patterns), std::move(patterns), {}};

    const Pattern pattern = find_pattern(patterns, *options.pattern);
    return {options.expected ? expected_matrix(selection, pattern) : sent_matrix(profile, pattern), std::move(patterns),
            pattern};
}

}  // namespace a2ascope
