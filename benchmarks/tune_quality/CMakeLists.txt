if(TARGET mpi::openmpi)
    add_executable(alltoall_loop alltoall_loop.cpp)
    target_link_libraries(alltoall_loop PRIVATE mpi::openmpi)
endif()
