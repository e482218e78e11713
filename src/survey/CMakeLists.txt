a2ascope_folder(survey a2ascope_measure a2ascope_schedule a2ascope_view)
target_link_libraries(a2ascope_survey PRIVATE nlohmann_json::nlohmann_json)
# Its work is waiting for MPI, and it compiles much more quickly so.
target_compile_options(a2ascope_survey PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(survey_json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
