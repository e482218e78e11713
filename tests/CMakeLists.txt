# The system's Python comes first, because that is the one which sees the distribution's GPAW and mpi4py.
set(python python3)
execute_process(COMMAND /usr/bin/python3 -c "import pytest" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
if(NOT failed)
    set(python /usr/bin/python3)
endif()
set(A2ASCOPE_TEST_PYTHON ${python} CACHE STRING "A Python with pytest")

# Makes a test of each test_*.py in the current folder. Further arguments are the tests' properties.
function(a2ascope_python_tests environment)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
    foreach(test_file IN LISTS test_files)
        get_filename_component(name ${test_file} NAME_WE)
        string(REGEX REPLACE "^test_" "${folder}." name ${name})
        add_test(NAME ${name} COMMAND ${A2ASCOPE_TEST_PYTHON} -B -m pytest -q ${test_file})
        set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}" ${ARGN})
    endforeach()
endfunction()

add_subdirectory(unit)
add_subdirectory(commands)
add_subdirectory(system)
add_subdirectory(fuzz)
