// Messages in every send mode. Each goes to the next rank, and its length tells the modes apart.

#include "common.h"
#include "forms.h"

enum { capacity = 256 };

static int sent[capacity];
static int received[capacity];

typedef int Send(const void*, Count, MPI_Datatype, int, int, MPI_Comm);
typedef int SendWithRequest(const void*, Count, MPI_Datatype, int, int, MPI_Comm, MPI_Request*);

static int next_rank(void) {
    return (world_rank + 1) % world_size;
}

static int previous_rank(void) {
    return (world_rank + world_size - 1) % world_size;
}

// A ready send needs its receive to be posted already.
static MPI_Request post_receive(void) {
    MPI_Request request;
    MPI_Irecv(received, capacity, MPI_INT, previous_rank(), 0, MPI_COMM_WORLD, &request);
    MPI_Barrier(MPI_COMM_WORLD);
    return request;
}

static void send_modes(void) {
    static char attached[16 * sizeof sent];
    MPI_Buffer_attach(attached, sizeof attached);
    Send* const at_once[] = {SIZED(MPI_Send), SIZED(MPI_Ssend), SIZED(MPI_Bsend), SIZED(MPI_Rsend)};
    SendWithRequest* const started[] = {SIZED(MPI_Isend), SIZED(MPI_Issend), SIZED(MPI_Ibsend), SIZED(MPI_Irsend)};
    SendWithRequest* const planned[] = {SIZED(MPI_Send_init), SIZED(MPI_Ssend_init), SIZED(MPI_Bsend_init),
                                        SIZED(MPI_Rsend_init)};
    for (int mode = 0; mode < 4; ++mode) {
        MPI_Request receive = post_receive();
        at_once[mode](sent, 1 + mode + world_rank, MPI_INT, next_rank(), 0, MPI_COMM_WORLD);
        MPI_Wait(&receive, MPI_STATUS_IGNORE);

        MPI_Request send;
        receive = post_receive();
        started[mode](sent, 10 + mode, MPI_INT, next_rank(), 0, MPI_COMM_WORLD, &send);
        MPI_Wait(&send, MPI_STATUS_IGNORE);
        MPI_Wait(&receive, MPI_STATUS_IGNORE);

        planned[mode](sent, 20 + mode, MPI_INT, next_rank(), 0, MPI_COMM_WORLD, &send);
        for (int start = 0; start < 2; ++start) {
            receive = post_receive();
            (void)(start == 0 ? MPI_Start(&send) : MPI_Startall(1, &send));
            MPI_Wait(&send, MPI_STATUS_IGNORE);
            MPI_Wait(&receive, MPI_STATUS_IGNORE);
        }
        MPI_Request_free(&send);
    }
    SIZED(MPI_Sendrecv)
    (sent, 30, MPI_INT, next_rank(), 0, received, capacity, MPI_INT, previous_rank(), 0, MPI_COMM_WORLD,
     MPI_STATUS_IGNORE);
    SIZED(MPI_Sendrecv_replace)
    (received, 40, MPI_INT, next_rank(), 0, previous_rank(), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

#if MPI_VERSION >= 4
static void newer_send_modes(void) {
    MPI_Request request;
    SIZED(MPI_Isendrecv)
    (sent, 50, MPI_INT, next_rank(), 0, received, capacity, MPI_INT, previous_rank(), 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    SIZED(MPI_Isendrecv_replace)(received, 60, MPI_INT, next_rank(), 0, previous_rank(), 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Request partitioned[2];
    MPI_Status statuses[2];
    MPI_Psend_init(sent, 2, 35, MPI_INT, next_rank(), 1, MPI_COMM_WORLD, MPI_INFO_NULL, &partitioned[0]);
    MPI_Precv_init(received, 2, 35, MPI_INT, previous_rank(), 1, MPI_COMM_WORLD, MPI_INFO_NULL, &partitioned[1]);
    MPI_Startall(2, partitioned);
    MPI_Pready_range(0, 1, partitioned[0]);
    MPI_Waitall(2, partitioned, statuses);
    for (int i = 0; i < 2; ++i) MPI_Request_free(&partitioned[i]);
}
#endif

// For 3 ranks.
static void destinations(void) {
    MPI_Send(sent, 9, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Request never_started;
    MPI_Send_init(sent, 9, MPI_INT, next_rank(), 0, MPI_COMM_WORLD, &never_started);
    MPI_Request_free(&never_started);
    // Probably gets the handle just freed, and must not count as a send.
    MPI_Request receive;
    MPI_Recv_init(received, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &receive);
    MPI_Start(&receive);
    MPI_Send(sent, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    MPI_Request_free(&receive);

    MPI_Datatype strided;
    MPI_Type_vector(5, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Comm reversed = reversed_world();
    if (world_rank == 0) MPI_Send(sent, 2, strided, 0, 0, reversed);
    if (world_rank == 2) MPI_Recv(received, 10, MPI_INT, 2, 0, reversed, MPI_STATUS_IGNORE);
    MPI_Type_free(&strided);

    MPI_Comm both = rank_one_and_the_rest();
    if (world_rank == 1) MPI_Send(sent, 3, MPI_INT, 1, 0, both);
    if (world_rank == 0) MPI_Recv(received, 3, MPI_INT, 0, 0, both, MPI_STATUS_IGNORE);
    if (world_rank == 2) MPI_Send(sent, 0, MPI_INT, 0, 0, both);
    if (world_rank == 1) MPI_Recv(received, 0, MPI_INT, 0, 0, both, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
    const Scenario scenarios[] = {
        {"send-modes", send_modes},
#if MPI_VERSION >= 4
        {"newer-send-modes", newer_send_modes},
#endif
        {"destinations", destinations},
        {0}
    };
    return run_scenario(argc, argv, scenarios);
}
