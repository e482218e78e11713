// Linked ahead of MPI, it sits below a preloaded tool and sees what that passes on.

#include "witness.h"

#include <dlfcn.h>
#include <stdint.h>
#include <sys/mman.h>

enum { device_bytes = 1 << 16 };

static _Thread_local Witnessed counted;
static void* device;

Witnessed witnessed(void) {
    return counted;
}

void* device_memory(void) {
    return device = mmap(0, device_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

void open_device_memory(int open) {
    if (device) mprotect(device, device_bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

// Each argument is one word, and passing too many does no harm, so one definition serves for every signature.
typedef uintptr_t Word;
#define WORDS(T) T a, T b, T c, T d, T e, T f, T g, T h, T i
#define COUNT(function, counter, opens)               \
    int function(WORDS(Word)) {                       \
        int (*next)(WORDS(Word));                     \
        *(void**)&next = dlsym(RTLD_NEXT, #function); \
        ++counted.counter;                            \
        if (opens) open_device_memory(1);             \
        const int error = next(WORDS());              \
        if (opens) open_device_memory(0);             \
        return error;                                 \
    }

COUNT(MPI_Alltoall, all_to_alls, 1)
COUNT(MPI_Alltoallv, all_to_alls, 1)
COUNT(MPI_Alltoall_c, all_to_alls, 1)
COUNT(MPI_Alltoallv_c, all_to_alls, 1)
COUNT(PMPI_Isend, messages, 0)
COUNT(PMPI_Isend_c, messages, 0)
COUNT(PMPI_Allreduce, reductions, 0)
COUNT(PMPI_Iallreduce, reductions, 0)
