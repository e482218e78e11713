add_library(a2ascope_scotch INTERFACE)
target_include_directories(a2ascope_scotch SYSTEM INTERFACE ${SCOTCH_INCLUDE_DIR})
target_link_libraries(a2ascope_scotch INTERFACE ${SCOTCH_LIBRARY} ${SCOTCH_ERROR_LIBRARY} Threads::Threads)

a2ascope_folder(placement a2ascope_present a2ascope_store a2ascope_scotch)
target_compile_options(a2ascope_placement PRIVATE -fno-math-errno)  # Square roots are in the search's inner loop.
