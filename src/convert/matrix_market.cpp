#include "convert/matrix_market.hpp"

namespace a2ascope {

void write_matrix_market(Output& out, const WorldMatrix& matrix, std::string_view description) {
    out.text("%%MatrixMarket matrix coordinate integer general\n% ");
    out.text(description);
    out.text("\n% row: sender's world rank + 1; column: receiver's world rank + 1; value: bytes\n");
    out.print(matrix.rows.size(), " ", matrix.rows.size(), " ", matrix.nonzero_pairs(), "\n");
    for (std::size_t sender = 0; sender < matrix.rows.size(); ++sender) {
        for_each_cell(matrix.rows[sender], [&](Rank receiver, std::uint64_t bytes) {
            out.print(sender + 1, " ", receiver + 1, " ", bytes, "\n");
        });
    }
}

}  // namespace a2ascope
