a2ascope_python_tests("A2ASCOPE=$<TARGET_FILE:a2ascope>")
