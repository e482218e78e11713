# Sets page_script to the file that holds web/ as one script, and adds the target `page`, which makes it. npm's packages
# go into the build folder, so the sources may be read-only.

set(A2ASCOPE_PAGE_SCRIPT "" CACHE FILEPATH "A page.js from another build of this version, for a machine without npm")
find_program(A2ASCOPE_NPM npm)

set(web ${PROJECT_SOURCE_DIR}/web)
set(web_build ${PROJECT_BINARY_DIR}/web)
if(A2ASCOPE_PAGE_SCRIPT)
    if(NOT EXISTS ${A2ASCOPE_PAGE_SCRIPT})
        message(FATAL_ERROR "A2ASCOPE_PAGE_SCRIPT names ${A2ASCOPE_PAGE_SCRIPT}, which does not exist.")
    endif()
    set(page_script ${A2ASCOPE_PAGE_SCRIPT})
elseif(EXISTS ${prebuilt_folder}/page.js)
    set(page_script ${prebuilt_folder}/page.js)
elseif(A2ASCOPE_NPM)
    set(page_script ${web_build}/page.js)
    file(MAKE_DIRECTORY ${web_build})
    file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
    add_custom_command(OUTPUT ${web_build}/installed
        COMMAND ${CMAKE_COMMAND} -E copy ${web}/package.json ${web}/package-lock.json .
        COMMAND ${A2ASCOPE_NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
        COMMAND ${CMAKE_COMMAND} -E touch installed
        DEPENDS ${web}/package.json ${web}/package-lock.json
        WORKING_DIRECTORY ${web_build} VERBATIM
        COMMENT "Fetching the page's libraries (without a network, build from the source archive)")
    add_custom_command(OUTPUT ${page_script}
        COMMAND ${CMAKE_COMMAND} -E copy ${web}/bundle.mjs .
        COMMAND ${A2ASCOPE_NPM} run --silent bundle -- ${web}/src/main.tsx ${page_script}
        DEPENDS ${web_build}/installed ${web}/bundle.mjs ${web}/tsconfig.json ${page_sources}
        WORKING_DIRECTORY ${web_build} COMMENT "Bundling the page" VERBATIM)
else()
    message(WARNING "npm was not found, so `view` and `html` will not work. The source archive needs none: "
        "see docs/install.md.")
    set(page_script ${web_build}/no-page.js)
    file(CONFIGURE OUTPUT ${page_script} CONTENT "")
endif()
add_custom_target(page DEPENDS ${page_script})
