#include "analysis/message_sizes.hpp"

#include <bit>
#include <vector>

namespace a2ascope {

SizeHistogram message_sizes(const Profile& profile, std::span<const Pattern> patterns) {
    std::vector<std::uint64_t> uses(profile.row_count());
    for (const Pattern& pattern : patterns) {
        for (const RowId row : profile.matrix(pattern.matrix).rows) uses[row] += pattern.usage.calls;
    }
    SizeHistogram histogram{};
    for (RowId row = 0; row < uses.size(); ++row) {
        if (uses[row] == 0) continue;
        for_each_run(profile.row(row), [&](Run run) {
            SizeClass& size_class = histogram.at(static_cast<std::size_t>(63 - std::countl_zero(run.value)));
            size_class.messages += uses[row] * run.length();
            size_class.bytes += uses[row] * run.length() * run.value;
        });
    }
    return histogram;
}

}  // namespace a2ascope
