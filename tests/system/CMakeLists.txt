# Each test_*.py is one test. harness/settings.py reads the environment that is set here.
if(NOT A2ASCOPE_MPI_LIBRARIES)
    return()
endif()

# The system's Python comes first, because that is the one which sees the distribution's GPAW and mpi4py.
set(python python3)
execute_process(COMMAND /usr/bin/python3 -c "import pytest" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
if(NOT failed)
    set(python /usr/bin/python3)
endif()
set(A2ASCOPE_TEST_PYTHON ${python} CACHE STRING "A Python with pytest, for the system tests")

set(compilers "")
foreach(name IN LISTS A2ASCOPE_MPI_LIBRARIES)
    list(APPEND compilers "${name}=${A2ASCOPE_MPI_${name}_COMPILER}")
endforeach()
list(JOIN compilers "," compilers)

set(environment
    "SYSTEM_TEST_A2ASCOPE=$<TARGET_FILE:a2ascope>"
    "SYSTEM_TEST_BUILD=${PROJECT_BINARY_DIR}"
    "SYSTEM_TEST_CMAKE=${CMAKE_COMMAND}"
    "SYSTEM_TEST_COMPILERS=${compilers}"
    "PYTHONDONTWRITEBYTECODE=1")

file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(test_file IN LISTS test_files)
    get_filename_component(name ${test_file} NAME_WE)
    string(REGEX REPLACE "^test_" "system." name ${name})
    add_test(NAME ${name} COMMAND ${A2ASCOPE_TEST_PYTHON} -m pytest -q ${test_file})
    # Serial, because ranks spin and the timing tests need the cores.
    set_tests_properties(${name} PROPERTIES LABELS mpi TIMEOUT 900 RUN_SERIAL ON ENVIRONMENT "${environment}")
endforeach()
