// Preloaded, it lets MPICH use UCX's TCP transport on a crowded machine.

#include <dlfcn.h>
#include <sched.h>
#include <stddef.h>

// Before 4.2, MPI_Finalize waits here for an answer from ranks that may already sleep in the launcher's barrier, and
// most jobs hang. The connections are closed after that barrier in any case.
void* ucp_disconnect_nb(void* endpoint) {
    (void)endpoint;
    return NULL;
}

// A rank with nothing to do would keep its core from those that have.
unsigned ucp_worker_progress(void* worker) {
    static unsigned (*progress)(void*);
    if (progress == NULL) *(void**)&progress = dlsym(RTLD_NEXT, "ucp_worker_progress");
    const unsigned events = progress(worker);
    if (events == 0) sched_yield();
    return events;
}
