# Finds the libraries that the build needs, and names all that are missing in one message.

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8
        OR NOT CMAKE_CXX_BYTE_ORDER STREQUAL LITTLE_ENDIAN)
    message(FATAL_ERROR "a2ascope needs 64-bit little-endian Linux.")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
    message(FATAL_ERROR "a2ascope needs GCC 12 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
        "Name another in CXX and configure in an empty folder, or use environment.yml: see docs/install.md.")
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(missing "")
macro(a2ascope_require found what debian_packages)
    if(NOT ${found})
        string(APPEND missing "  ${what} (Debian: ${debian_packages})\n")
    endif()
endmacro()

find_package(CLI11 2.1 QUIET)
a2ascope_require(CLI11_FOUND "CLI11 2.1 or later" libcli11-dev)
find_package(fmt 9 QUIET)
a2ascope_require(fmt_FOUND "fmt 9 or later" libfmt-dev)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)  # Or fmt/core.h lacks fmt::format.
endif()
find_package(nlohmann_json QUIET)
a2ascope_require(nlohmann_json_FOUND nlohmann-json nlohmann-json3-dev)
find_package(OpenSSL QUIET COMPONENTS Crypto)
a2ascope_require(OpenSSL_FOUND OpenSSL libssl-dev)
pkg_check_modules(zstd IMPORTED_TARGET libzstd)
a2ascope_require(zstd_FOUND zstd libzstd-dev)
pkg_check_modules(xxhash libxxhash>=0.8)
a2ascope_require(xxhash_FOUND "xxHash 0.8 or later" libxxhash-dev)
pkg_check_modules(dw IMPORTED_TARGET libdw libelf)
a2ascope_require(dw_FOUND elfutils "libdw-dev libelf-dev")
pkg_check_modules(drawing IMPORTED_TARGET libpng freetype2)
a2ascope_require(drawing_FOUND "libpng and FreeType" "libpng-dev libfreetype-dev")

find_package(httplib QUIET)
if(NOT httplib_FOUND)
    pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)  # Debian's has no CMake package.
    if(httplib_FOUND)
        add_library(httplib::httplib ALIAS PkgConfig::httplib)
    endif()
endif()
a2ascope_require(httplib_FOUND cpp-httplib libcpp-httplib-dev)

find_path(SCOTCH_INCLUDE_DIR scotch.h PATH_SUFFIXES scotch)
find_library(SCOTCH_LIBRARY scotch)
find_library(SCOTCH_ERROR_LIBRARY scotcherr)
if(SCOTCH_INCLUDE_DIR AND SCOTCH_LIBRARY AND SCOTCH_ERROR_LIBRARY)
    file(STRINGS ${SCOTCH_INCLUDE_DIR}/scotch.h scotch_has_contexts REGEX SCOTCH_contextInit LIMIT_COUNT 1)
endif()
a2ascope_require(scotch_has_contexts "Scotch 7 or later" libscotch-dev)

find_program(CMAKE_READELF readelf)  # CMake itself looks only once, and would miss one that is installed later.
a2ascope_require(CMAKE_READELF readelf binutils)

include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ A2ASCOPE_HAS_STATIC_LIBSTDCXX)
a2ascope_require(A2ASCOPE_HAS_STATIC_LIBSTDCXX "libstdc++.a, which Red Hat puts in libstdc++-static" g++)

include(${CMAKE_CURRENT_LIST_DIR}/Font.cmake)
a2ascope_require(font_exists "Liberation Sans, or another TrueType file in A2ASCOPE_FONT" fonts-liberation2)

if(missing)
    unset(A2ASCOPE_HAS_STATIC_LIBSTDCXX CACHE)
    message(FATAL_ERROR "The development files of these were not found:\n${missing}"
        "Name their prefixes in CMAKE_PREFIX_PATH, or get them all from environment.yml: see docs/install.md.")
endif()
