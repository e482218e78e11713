// What check_script.c shares with the call sites that checked_script.py generates.
#pragma once

#include <mpi.h>

enum { max_slots = 32 };

/// One buffer's arguments, in every shape that a collective may want. The single count and type are the first slot's.
typedef struct {
    void* data;
    int* counts;
    int* offsets;
    MPI_Count* large_counts;
    MPI_Aint* large_offsets;
    MPI_Datatype* types;
    int count;
    MPI_Datatype type;
} Side;

typedef struct {
    Side out;
    Side in;
    MPI_Op op;
    int root;
    MPI_Comm comm;
    MPI_Request request;
} Call;

void call_at_site(int site, Call* c);
