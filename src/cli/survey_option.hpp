#pragma once

#include "cli/commands.hpp"
#include "survey/surveyed_machine.hpp"

namespace a2ascope {

inline CLI::Option* add_survey_option(CLI::App& command, Machine& machine) {
    const auto take = [&machine](const std::string& path) { machine = surveyed_machine(path); };
    return command
        .add_option_function<std::string>("--survey", take, "Predict the algorithms' times from this survey's speeds")
        ->type_name("DIR");
}

}  // namespace a2ascope
