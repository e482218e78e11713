add_executable(overlay_scale overlay_scale.cpp)
target_include_directories(overlay_scale PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit/check)
target_link_libraries(overlay_scale PRIVATE a2ascope_check)

foreach(mpi IN LISTS A2ASCOPE_MPI_LIBRARIES)
    add_executable(check_cost-${mpi} check_cost.cpp)
    target_compile_definitions(check_cost-${mpi} PRIVATE MPI_SONAME="${A2ASCOPE_MPI_${mpi}_SONAME}")
    target_link_libraries(check_cost-${mpi} PRIVATE mpi::${mpi} ${CMAKE_DL_LIBS})
endforeach()
