file(GLOB exchange_sources CONFIGURE_DEPENDS *.cpp)

foreach(mpi IN LISTS A2ASCOPE_MPI_LIBRARIES)
    add_library(a2ascope_exchange-${mpi} STATIC ${exchange_sources})
    target_link_libraries(a2ascope_exchange-${mpi} PUBLIC mpi::${mpi} a2ascope_exchange ${CMAKE_DL_LIBS})
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        target_compile_options(a2ascope_exchange-${mpi} PRIVATE -mprfchw)  # Processors without it skip the instruction.
    endif()
endforeach()
