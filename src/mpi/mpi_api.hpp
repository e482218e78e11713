#pragma once

#include <mpi.h>

#define A2ASCOPE_INLINE [[gnu::always_inline]] inline
#define A2ASCOPE_QUOTE(token) #token
#define A2ASCOPE_AS_TEXT(macro) A2ASCOPE_QUOTE(macro)

#if defined(OPEN_MPI)
#include <mpi-ext.h>
#define A2ASCOPE_MPI_TITLE "Open MPI " A2ASCOPE_AS_TEXT(OMPI_MAJOR_VERSION)
#define A2ASCOPE_HAS_MPI_4 (OMPI_MAJOR_VERSION >= 5)  // It has all but the large counts, and calls itself MPI 3.
#else
#define A2ASCOPE_MPI_TITLE "MPICH with MPI " A2ASCOPE_AS_TEXT(MPI_VERSION)
#define A2ASCOPE_HAS_MPI_4 (MPI_VERSION >= 4)
#endif
