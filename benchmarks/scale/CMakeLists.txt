add_executable(made_up_job made_up_job.cpp made_up_journals.cpp main.cpp merge_levels.cpp)
target_link_libraries(made_up_job PRIVATE a2ascope_merge fmt::fmt)
