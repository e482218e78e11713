#pragma once

#include "cli/commands.hpp"
#include "survey/surveyed_machine.hpp"

namespace a2ascope {

/// `machine` is a `Machine`, or an optional one.
CLI::Option* add_survey_option(CLI::App& command, auto& machine) {
    const auto take = [&machine](const std::string& path) { machine = surveyed_machine(path); };
    return command.add_option_function<std::string>("--survey", take, "Predict times from this survey's speeds")
        ->type_name("DIR");
}

}  // namespace a2ascope
