#include "convert/matrix_market.hpp"

namespace a2ascope {
namespace {

void write_line(Output& out, std::uint64_t first, std::uint64_t second, std::uint64_t third) {
    out.number(first);
    out.text(" ");
    out.number(second);
    out.text(" ");
    out.number(third);
    out.text("\n");
}

}  // namespace

void write_matrix_market(Output& out, const WorldMatrix& matrix, std::string_view description) {
    out.text("%%MatrixMarket matrix coordinate integer general\n% ");
    out.text(description);
    out.text("\n% row: sender's world rank + 1; column: receiver's world rank + 1; value: bytes\n");
    write_line(out, matrix.rows.size(), matrix.rows.size(), matrix.nonzero_pairs());
    for (std::size_t sender = 0; sender < matrix.rows.size(); ++sender) {
        for_each_cell(matrix.rows[sender],
                      [&](Rank receiver, std::uint64_t bytes) { write_line(out, sender + 1, receiver + 1, bytes); });
    }
}

}  // namespace a2ascope
