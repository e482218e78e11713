# One library per folder. What each links is all that it may include: see docs/architecture.md.
function(a2ascope_folder name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_library(a2ascope_${name} STATIC ${sources})
    target_link_libraries(a2ascope_${name} PUBLIC ${ARGN})
endfunction()

a2ascope_folder(model)
target_include_directories(a2ascope_model PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(a2ascope_model SYSTEM PUBLIC ${xxhash_INCLUDE_DIRS})
target_compile_definitions(a2ascope_model PUBLIC A2ASCOPE_VERSION="${PROJECT_VERSION}")

a2ascope_folder(store a2ascope_model PkgConfig::zstd)
