#include "analysis/content_hash.hpp"

namespace a2ascope {

std::vector<std::uint64_t> content_hashes(const Profile& profile) {
    std::vector<std::uint64_t> row_hashes(profile.row_count());
    for (RowId row = 0; row < row_hashes.size(); ++row) row_hashes[row] = hash_bytes(profile.row(row));

    std::vector<std::uint64_t> hashes(profile.matrix_count());
    for (MatrixId id = 0; id < hashes.size(); ++id) {
        const Matrix matrix = profile.matrix(id);
        for (std::size_t position = 0; position < matrix.rows.size(); ++position) {
            hashes[id] = mix_well(hashes[id] + matrix.ranks[position], row_hashes[matrix.rows[position]]);
        }
    }
    return hashes;
}

}  // namespace a2ascope
