# The page's tests are in web/tests, beside the packages that they need.
add_executable(write_profile write_profile.cpp)
set_target_properties(write_profile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(write_profile PRIVATE -O1)
target_link_libraries(write_profile PRIVATE a2ascope_store nlohmann_json::nlohmann_json)

if(NOT A2ASCOPE_NPM)
    return()
endif()
add_test(NAME page.packages COMMAND ${A2ASCOPE_NPM} ci --ignore-scripts --no-audit --no-fund)
add_test(NAME page.browser COMMAND ${A2ASCOPE_NPM} test)
set_tests_properties(page.packages page.browser PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web TIMEOUT 600)
set_tests_properties(page.packages PROPERTIES FIXTURES_SETUP page_packages)
set_tests_properties(page.browser PROPERTIES FIXTURES_REQUIRED page_packages
    ENVIRONMENT A2ASCOPE_BUILD=${PROJECT_BINARY_DIR})
