// Uses an MPI session and never calls MPI_Init.

#include "common.h"

int main(void) {
#if MPI_VERSION >= 4
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "a2ascope.test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    adopt_world(group);
    exchange_on(comm, 1);
    MPI_Comm reversed;
    MPI_Comm_split(comm, 0, -world_rank, &reversed);
    exchange_on(reversed, 2);
    MPI_Comm_free(&reversed);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    return MPI_Session_finalize(&session);
#else
    return 1;
#endif
}
