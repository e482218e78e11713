find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)

# One program for the tests of each folder of src/, linked to the libraries named.
function(a2ascope_unit_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(test_${folder} ${sources})
    set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(test_${folder} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_options(test_${folder} PRIVATE -O0)  # They compile several times faster so.
    target_link_libraries(test_${folder} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
    add_test(NAME unit.${folder} COMMAND test_${folder})
    set_tests_properties(unit.${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

a2ascope_unit_tests(model a2ascope_model)
a2ascope_unit_tests(store a2ascope_store)
a2ascope_unit_tests(capture a2ascope_capture)
a2ascope_unit_tests(merge a2ascope_merge)
a2ascope_unit_tests(analysis a2ascope_analysis)
a2ascope_unit_tests(present a2ascope_present nlohmann_json::nlohmann_json)
a2ascope_unit_tests(convert a2ascope_convert nlohmann_json::nlohmann_json)
