# With A2ASCOPE_FUZZ this is the fuzzer. Otherwise it is a test that each reader still takes its seeds.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzzer ${sources})
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(fuzzer PRIVATE ../unit)
target_link_libraries(fuzzer PRIVATE a2ascope_convert a2ascope_exchange a2ascope_merge)
target_link_options(fuzzer PRIVATE  # See no_compression.cpp.
    LINKER:--wrap=ZSTD_compress2,--wrap=ZSTD_decompressDCtx,--wrap=ZSTD_getFrameContentSize)

if(A2ASCOPE_FUZZ)
    # Their libraries would bring the page, the timing engine and the placement search with them.
    set(readers check/suppressions.cpp placement/launch/host_file.cpp placement/launch/host_names.cpp
        placement/launch/slurm_allocation.cpp tune/explain.cpp tune/openmpi_rules.cpp survey/survey_json.cpp)
    list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/src/)
    add_library(text_readers STATIC ${readers})
    target_compile_options(text_readers PRIVATE -O0)  # Their inputs are short, and they compile much faster so.
    target_link_libraries(text_readers PRIVATE a2ascope_exchange a2ascope_present)
    target_link_libraries(fuzzer PRIVATE text_readers)
    target_compile_definitions(fuzzer PRIVATE A2ASCOPE_FUZZ)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
    target_compile_options(fuzzer PRIVATE -O0)
    target_link_libraries(fuzzer PRIVATE a2ascope_check a2ascope_survey a2ascope_tune)
    add_test(NAME fuzz.seeds COMMAND fuzzer)
endif()
