foreach(mpi IN LISTS A2ASCOPE_MPI_LIBRARIES)
    add_executable(plain_loop-${mpi} plain_loop.cpp)
    target_link_libraries(plain_loop-${mpi} PRIVATE mpi::${mpi})
endforeach()
