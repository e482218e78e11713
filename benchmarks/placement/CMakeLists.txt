find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)

add_executable(placement_quality cases.cpp peers.cpp placement_quality.cpp)
target_include_directories(placement_quality SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
target_link_libraries(placement_quality PRIVATE a2ascope_placement a2ascope_store CLI11::CLI11 ${METIS_LIBRARY})
target_compile_options(placement_quality PRIVATE -O1)  # What is timed is in libraries.
