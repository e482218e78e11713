# One library per folder. What each links is all that it may include: see docs/architecture.md.
function(a2ascope_folder name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
    add_library(a2ascope_${name} STATIC ${sources})
    target_link_libraries(a2ascope_${name} PUBLIC ${ARGN})
endfunction()

a2ascope_folder(model)
target_include_directories(a2ascope_model PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(a2ascope_model SYSTEM PUBLIC ${xxhash_INCLUDE_DIRS})
target_compile_definitions(a2ascope_model PUBLIC A2ASCOPE_VERSION="${PROJECT_VERSION}")

a2ascope_folder(store a2ascope_model PkgConfig::zstd)
a2ascope_folder(journal a2ascope_store)
a2ascope_folder(merge a2ascope_journal)
a2ascope_folder(capture a2ascope_journal ${CMAKE_DL_LIBS})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(capture/wide_hash.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

a2ascope_folder(symbols a2ascope_store PkgConfig::dw)
a2ascope_folder(launch a2ascope_store PkgConfig::dw fmt::fmt)
a2ascope_folder(analysis a2ascope_model fmt::fmt Threads::Threads)
a2ascope_folder(present a2ascope_analysis a2ascope_schedule)
a2ascope_folder(convert a2ascope_present a2ascope_journal)

# These bring libraries of their own.
add_subdirectory(schedule)
add_subdirectory(exchange)
add_subdirectory(guide)
add_subdirectory(survey)
add_subdirectory(tune)
add_subdirectory(picture)
add_subdirectory(placement)
add_subdirectory(measure)
add_subdirectory(view)
add_dependencies(a2ascope_view page)

# The program holds only `run`, and loads the other commands: see cli/main.cpp.
add_executable(a2ascope cli/main.cpp cli/run.cpp)
target_link_libraries(a2ascope PRIVATE a2ascope_launch a2ascope_check a2ascope_exchange)

file(GLOB cli_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.cpp)
list(REMOVE_ITEM cli_sources cli/main.cpp)
add_library(a2ascope-commands MODULE ${cli_sources})
target_link_libraries(a2ascope-commands PRIVATE
    a2ascope_survey a2ascope_tune a2ascope_guide a2ascope_merge a2ascope_symbols a2ascope_launch a2ascope_check)
target_link_options(a2ascope-commands PRIVATE
    LINKER:--no-undefined,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cli/exports.map)
add_dependencies(a2ascope a2ascope-commands)

foreach(part a2ascope a2ascope-commands)
    target_compile_options(${part} PRIVATE $<$<CONFIG:Release>:-O1>)  # Only parsing, and much quicker to compile so.
    target_link_libraries(${part} PRIVATE CLI11::CLI11 ${CMAKE_DL_LIBS})
    target_link_options(${part} PRIVATE LINKER:--as-needed)
endforeach()
install(TARGETS a2ascope a2ascope-commands RUNTIME DESTINATION bin LIBRARY DESTINATION lib/a2ascope)

add_subdirectory(mpi/exchange)
add_subdirectory(mpi)
add_subdirectory(mpi/measure)
