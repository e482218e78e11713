#include <gmock/gmock.h>

#include "convert/export_folder.hpp"
#include "convert/matrix_market_reader.hpp"
#include "measure/exchanges.hpp"

namespace a2ascope {
namespace {

class MatrixMarketFile : public InExportFolder {
protected:
    Dense parsed(const std::string& text) const {
        std::ofstream(folder / "m.mtx") << text;
        return dense_of(read_matrix_market(folder / "m.mtx", 2, 64).rows);
    }
};

TEST_F(MatrixMarketFile, GivesTheSameMatrixHoweverItIsWritten) {
    for (const char* text : {
             "%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 2 1048576\n2 2 3\n",
             "%%MatrixMarket matrix coordinate real general\n%\n2 2 3\n2 2 3.0\n1 1 0\n1 2 1.048576000000000e+06\n",
             "%%MatrixMarket\u00a0matrix array real general\n2\u00a02\n0\n0\n1.048576E6\n3\n",
             "%%MatrixMarket matrix coordinate unsigned-integer general\n2 2 3\n1 2 1048570\n2 2 3\n1 2 6\n",
             ("\xef\xbb\xbf\r\n%%matrixmarket MATRIX Coordinate Integer General \r\n\r\n 2\t2  2\r\n% a note\r\n"
              "1 2 +1048576 % halo\r\n2 2 3"),
         }) {
        EXPECT_EQ(parsed(text), (Dense{{0, 1'048'576}, {0, 3}})) << text;
    }
}

TEST_F(MatrixMarketFile, MayBeSymmetricOrLackValues) {
    EXPECT_EQ(parsed("%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n"), (Dense{{1, 2}, {2, 3}}));
    EXPECT_EQ(parsed("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"),
              (Dense{{64, 64}, {64, 0}}));
}

TEST_F(MatrixMarketFile, IsRefusedWithItsLineAndTheCause) {
    const std::string general = "%%MatrixMarket matrix coordinate real general\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "the file is empty"},
        {"%%MatrixMarket matrix array real general\r2 2\r", "carriage return"},
        {"0 1\n1 0\n", "m.mtx:1: this is not a Matrix Market file"},
        {"%%MatrixMarket matrix coordinate complex general\n", "integer or real"},
        {"%%MatrixMarket matrix coordinate real skew-symmetric\n", "general or symmetric"},
        {"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 5\n2 1 5\n", "this has both"},
        {general, "ends before the matrix's size"},
        {general + "2 3 0\n", "must be square"},
        {general + "4000000000 4000000000 1\n", "and this job has 2"},
        {general + "2 2 99999999999\n", "above the limit"},
        {general + "2 2 2\n1 2 5\n", "ends after 1 of 2 entries"},
        {general + "2 2 1\n1 2 5\n2 1 5\n", "m.mtx:4: there are more entries"},
        {general + "2 2 1\n0 1 5\n", "m.mtx:3: there is no row 0"},
        {general + "2 2 1\n1 2", "but the line ends"},
        {general + "2 2 1\n1 2 1 024\n", "found '024'"},
        {general + "2 2 1\n1 2 0.5\n", "whole number of bytes"},
        {general + "2 2 1\n1 2 -5\n", "found '-5'"},
        {general + "2 2 1\n1 2 nan\n", "found 'nan'"},
        {general + "2 2 1\n1 2 1e400\n", "found '1e400'"}};
    for (const auto& refused : cases) {
        EXPECT_THAT(error_of([&] { parsed(refused.first); }), testing::HasSubstr(refused.second));
    }
}

}  // namespace
}  // namespace a2ascope
