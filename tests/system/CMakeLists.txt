# Each test_*.py is one test. harness/settings.py reads the environment that is set here.
if(NOT A2ASCOPE_MPI_LIBRARIES)
    return()
endif()

set(compilers "")
foreach(name IN LISTS A2ASCOPE_MPI_LIBRARIES)
    list(APPEND compilers "${name}=${A2ASCOPE_MPI_${name}_COMPILER}")
endforeach()
list(JOIN compilers "," compilers)

set(environment
    "SYSTEM_TEST_A2ASCOPE=$<TARGET_FILE:a2ascope>"
    "SYSTEM_TEST_BUILD=${PROJECT_BINARY_DIR}"
    "SYSTEM_TEST_CMAKE=${CMAKE_COMMAND}"
    "SYSTEM_TEST_COMPILERS=${compilers}")

# Serial, because ranks spin and the timing tests need the cores.
a2ascope_python_tests("${environment}" LABELS mpi RUN_SERIAL ON)

add_executable(write_tuning programs/write_tuning.cpp)
set_target_properties(write_tuning PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(write_tuning PRIVATE -O0)
target_link_libraries(write_tuning PRIVATE a2ascope_tune)
