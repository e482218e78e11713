find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# One program for the tests of each folder of src/.
function(a2ascope_unit_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(test_${folder} ${sources})
    set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_include_directories(test_${folder} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_options(test_${folder} PRIVATE -O0)  # They compile several times faster so.
    target_link_libraries(test_${folder} PRIVATE
        a2ascope_${folder} nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main rapidcheck)
    add_test(NAME unit.${folder} COMMAND test_${folder})
    set_tests_properties(unit.${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
endfunction()

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(entry IN LISTS entries)
    if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${entry})
        a2ascope_unit_tests(${entry})
    endif()
endforeach()
target_compile_definitions(test_view PRIVATE A2ASCOPE_AMOUNTS="${PROJECT_SOURCE_DIR}/tests/page/amounts.json")
