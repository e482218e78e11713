# This goes into the application, so it links nothing else.
a2ascope_folder(schedule a2ascope_model)
