// Starts a shell and a forked copy of itself between two exchanges. The shell prints its LD_PRELOAD.

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common.h"

int main(void) {
    start_mpi(MPI_THREAD_SINGLE);
    exchange_on(MPI_COMM_WORLD, 1);
    // NOLINTNEXTLINE(bugprone-command-processor): a shell is what is being tested.
    require(system("echo \"preload=${LD_PRELOAD-unset}\"") == 0, "the shell to succeed");

    const pid_t child = fork();
    if (child == 0) exit(0);  // Not _exit: a tool's exit handlers are to run in the child.
    int status = -1;
    require(waitpid(child, &status, 0) == child && status == 0, "the child to succeed");

    exchange_on(MPI_COMM_WORLD, 2);
    return MPI_Finalize();
}
