#include "analysis/kind_labels.hpp"

namespace a2ascope {

std::vector<KindLabel> label_kinds(const Summary& summary) {
    const Profile& profile = summary.profile;
    std::vector<std::uint32_t> number_of_matrix(profile.matrix_count());
    for (const Pattern& pattern : summary.patterns) number_of_matrix[pattern.matrix] = pattern.number;
    std::vector<KindLabel> labels(profile.kinds.size());
    for (const CallSite& site : summary.sites) {
        for (const KindId id : site.kinds) {
            const MatrixId matrix = profile.kinds[id].pattern;
            labels[id] = {matrix == no_id ? 0 : number_of_matrix[matrix], site.number};
        }
    }
    return labels;
}

}  // namespace a2ascope
