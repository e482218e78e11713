// Calls a collective in its blocking, non-blocking or persistent form; with LARGE_COUNT defined, its `_c` twin.
#pragma once

#include <mpi.h>

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define PERSISTENT(name) MPI_##name##_init
#else
#include <mpi-ext.h>
#define PERSISTENT(name) MPIX_##name##_init
#endif

#ifdef LARGE_COUNT
typedef MPI_Count Count;
typedef MPI_Aint Offset;
#define APPEND_C(function) function##_c
#define SIZED(function) APPEND_C(function)
#else
typedef int Count;
typedef int Offset;
#define SIZED(function) function
#endif

typedef enum { blocking, nonblocking, persistent, form_count } Form;

static inline void start_twice_and_free(MPI_Request* request) {
    MPI_Start(request);
    MPI_Wait(request, MPI_STATUS_IGNORE);
    MPI_Startall(1, request);
    MPI_Wait(request, MPI_STATUS_IGNORE);
    MPI_Request_free(request);
}

#define CALL_ONE_OF(form, blocking_function, nonblocking_function, persistent_function, ...) \
    do {                                                                                     \
        MPI_Request request;                                                                 \
        if ((form) == blocking) {                                                            \
            blocking_function(__VA_ARGS__);                                                  \
        } else if ((form) == nonblocking) {                                                  \
            nonblocking_function(__VA_ARGS__, &request);                                     \
            MPI_Wait(&request, MPI_STATUS_IGNORE);                                           \
        } else {                                                                             \
            persistent_function(__VA_ARGS__, MPI_INFO_NULL, &request);                       \
            start_twice_and_free(&request);                                                  \
        }                                                                                    \
    } while (0)

#define CALL(form, name, nonblocking_name, ...) \
    CALL_ONE_OF(form, SIZED(MPI_##name), SIZED(MPI_##nonblocking_name), SIZED(PERSISTENT(name)), __VA_ARGS__)
