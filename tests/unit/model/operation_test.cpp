#include "model/operation.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"

namespace a2ascope {
namespace {

TEST(Operation, IsNamedAsTheStandardNamesIt) {
    EXPECT_EQ((Operation{Collective::alltoallv, Form::blocking}).name(), "MPI_Alltoallv");
    EXPECT_EQ((Operation{Collective::neighbor_alltoallw, Form::nonblocking}).name(), "MPI_Ineighbor_alltoallw");
    EXPECT_EQ((Operation{Collective::reduce_scatter_block, Form::persistent}).name(), "MPI_Reduce_scatter_block_init");
    EXPECT_EQ((Operation{Collective::scatterv, Form::blocking}).name(), "MPI_Scatterv");
}

TEST(Operation, IsReadAsPeopleTypeIt) {
    for (const char* name : {"MPI_Alltoallv", "alltoallv", " MPI_ALLTOALLV\r\n", "MPI_Alltoallv_c"}) {
        EXPECT_EQ(parse_operation(name), (Operation{Collective::alltoallv, Form::blocking})) << name;
    }
    EXPECT_EQ(parse_operation("MPIX_Bcast_init"), (Operation{Collective::bcast, Form::persistent}));
    EXPECT_EQ(parse_operations("bcast, ibcast,,").count(), 2U);
    EXPECT_EQ(parse_operations("All-to-all").count(), 18U);
}

TEST(Operation, ThatIsUnknownIsNamedInTheError) {
    EXPECT_THAT([] { parse_operations("MPI_Bcast,MPI_Send"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("'MPI_Send'")));
    EXPECT_THROW(parse_operations(" , "), Error);
}

}  // namespace
}  // namespace a2ascope
