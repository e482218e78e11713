find_package(benchmark REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(row_cost row_cost.cpp)
target_link_libraries(row_cost PRIVATE a2ascope_capture benchmark::benchmark)

foreach(mpi IN LISTS A2ASCOPE_MPI_LIBRARIES)
    add_executable(call_cost-${mpi} call_cost.cpp)
    target_compile_definitions(call_cost-${mpi} PRIVATE MPI_SONAME="${A2ASCOPE_MPI_${mpi}_SONAME}")
    target_link_libraries(call_cost-${mpi} PRIVATE mpi::${mpi} ${CMAKE_DL_LIBS})

    add_library(clock_floor-${mpi} MODULE clock_floor.cpp)
    set_target_properties(clock_floor-${mpi} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} CXX_VISIBILITY_PRESET default)
    target_link_libraries(clock_floor-${mpi} PRIVATE mpi::${mpi} a2ascope_capture)
endforeach()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
    get_filename_component(folder ${part} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
