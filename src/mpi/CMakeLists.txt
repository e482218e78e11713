add_subdirectory(../check ${PROJECT_BINARY_DIR}/src/check)  # It needs no MPI.

file(GLOB preload_sources CONFIGURE_DEPENDS preload/*.cpp)
file(GLOB recorder_sources CONFIGURE_DEPENDS common/*.cpp check/*.cpp intercept/*.cpp record/*.cpp job/*.cpp)

foreach(mpi IN LISTS A2ASCOPE_MPI_LIBRARIES)
    set(preload a2ascope-${mpi})
    add_library(${preload} MODULE ${preload_sources})
    target_include_directories(${preload} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${preload} PRIVATE A2ASCOPE_MPI_SONAME="${A2ASCOPE_MPI_${mpi}_SONAME}")
    target_compile_options(${preload} PRIVATE -O2 -fno-exceptions)  # Its calls must be tail calls in every build.
    target_link_libraries(${preload} PRIVATE mpi::${mpi}-headers Threads::Threads ${CMAKE_DL_LIBS})

    set(recorder a2ascope-${mpi}-recorder)
    add_library(${recorder} MODULE ${recorder_sources})
    target_link_libraries(${recorder} PRIVATE a2ascope_exchange-${mpi} a2ascope_check a2ascope_merge Threads::Threads)
    # The application may bring an older C++ library of its own.
    target_link_options(${recorder} PRIVATE -static-libstdc++)

    foreach(library ${preload} ${recorder})
        target_link_options(${library} PRIVATE
            LINKER:--as-needed,--gc-sections,--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    endforeach()
    install(TARGETS ${preload} ${recorder} LIBRARY DESTINATION lib/a2ascope)
    add_dependencies(a2ascope ${preload} ${recorder})
endforeach()
