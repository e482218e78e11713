# What is installed beside the program and its libraries: completions, the manual, and the licences of what is built in.

set(completion ${PROJECT_SOURCE_DIR}/packaging/completion)
install(FILES ${completion}/a2ascope.bash DESTINATION share/bash-completion/completions RENAME a2ascope)
install(FILES ${completion}/a2ascope.fish DESTINATION share/fish/vendor_completions.d)
install(FILES ${completion}/_a2ascope DESTINATION share/zsh/site-functions)

set(manual share/doc/a2ascope)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${manual})
install(DIRECTORY docs examples DESTINATION ${manual} USE_SOURCE_PERMISSIONS
    PATTERN "*.a2a*" EXCLUDE PATTERN __pycache__ EXCLUDE)

# If a Debian package holds `file`, installs that package's licence, and sets NAME_licence to it.
function(a2ascope_install_debian_licence name file)
    execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:,]+" package "${owner}")
    if(package AND EXISTS /usr/share/doc/${package}/copyright)
        file(REAL_PATH /usr/share/doc/${package}/copyright licence)
        install(FILES ${licence} DESTINATION ${manual}/licences RENAME ${name}.txt)
        set(${name}_licence ${licence} PARENT_SCOPE)
    endif()
endfunction()

a2ascope_install_debian_licence(cli11 ${CLI11_DIR})
a2ascope_install_debian_licence(nlohmann-json ${nlohmann_json_DIR})
a2ascope_install_debian_licence(xxhash ${xxhash_INCLUDEDIR}/xxhash.h)
if(A2ASCOPE_FONT STREQUAL ${prebuilt_folder}/font.ttf)
    set(font_licence ${prebuilt_folder}/font.txt)
    install(FILES ${font_licence} DESTINATION ${manual}/licences)
else()
    a2ascope_install_debian_licence(font ${A2ASCOPE_FONT})
endif()

# The script ends with a comment that holds the licences of its libraries.
string(CONFIGURE [[
    file(READ "@page_script@" script)
    string(FIND "${script}" "/*\n" start REVERSE)
    if(start GREATER 0)
        string(SUBSTRING "${script}" ${start} -1 licences)
        file(WRITE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/@manual@/licences/page.txt" "${licences}")
    endif()
]] install_page_licences @ONLY)
install(CODE "${install_page_licences}")
