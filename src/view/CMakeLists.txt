a2ascope_folder(view a2ascope_convert a2ascope_guide a2ascope_picture a2ascope_placement)
target_link_libraries(a2ascope_view PRIVATE httplib::httplib)
set_source_files_properties(script.cpp PROPERTIES
    COMPILE_DEFINITIONS "A2ASCOPE_PAGE_SCRIPT=\"${page_script}\"" OBJECT_DEPENDS ${page_script})
set_source_files_properties(script.cpp server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
