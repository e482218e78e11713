cmake_minimum_required(VERSION 3.21)
project(a2ascope VERSION 0.1.0 LANGUAGES C CXX)

option(A2ASCOPE_TESTS "Build the tests" OFF)
option(A2ASCOPE_BENCHMARKS "Build the benchmarks" OFF)
option(A2ASCOPE_FUZZ "Build the fuzzer, with clang" OFF)
option(A2ASCOPE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Each target is compiled as one file, which takes a third of the time. File-local names must differ within a folder.
option(CMAKE_UNITY_BUILD "Compile each target's sources together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The build tree has the layout of an installed one, so the program finds its recorders the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/a2ascope)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${A2ASCOPE_WERROR}>:-Werror>)

set(prebuilt_folder ${PROJECT_SOURCE_DIR}/prebuilt)  # Only in the source archive.
include(cmake/Dependencies.cmake)
include(cmake/PageScript.cmake)
include(cmake/FindMpiLibraries.cmake)

add_subdirectory(src)
include(cmake/Install.cmake)
include(cmake/Packages.cmake)

if(A2ASCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
elseif(A2ASCOPE_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
if(A2ASCOPE_TESTS OR A2ASCOPE_BENCHMARKS)
    add_subdirectory(tests/page)  # The page's benchmark makes its profiles as its tests do.
endif()
if(A2ASCOPE_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
