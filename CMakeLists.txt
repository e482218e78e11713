cmake_minimum_required(VERSION 3.21)
project(a2ascope VERSION 0.1.0 LANGUAGES C CXX)

option(A2ASCOPE_TESTS "Build the tests" OFF)
option(A2ASCOPE_BENCHMARKS "Build the benchmarks" OFF)
option(A2ASCOPE_WERROR "Treat warnings as errors" OFF)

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

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED libxxhash>=0.8)
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw libelf)
include(cmake/FindMpiLibraries.cmake)

add_subdirectory(src)

if(A2ASCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(A2ASCOPE_TESTS OR A2ASCOPE_BENCHMARKS)
    add_subdirectory(tests/page)  # The page's benchmark makes its profiles as its tests do.
endif()
if(A2ASCOPE_BENCHMARKS)
    add_subdirectory(benchmarks)
endif()
