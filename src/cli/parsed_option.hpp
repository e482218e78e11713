#pragma once

#include <string>

#include "cli/commands.hpp"
#include "model/error.hpp"

namespace a2ascope {

/// An option whose text `parse` turns into `value`, or refuses with an `Error`.
template <class Value, class Parse>
CLI::Option* add_parsed_option(CLI::App& command, const std::string& name, Value& value, Parse parse,
                               const std::string& help) {
    const auto take = [&value, parse, name](const std::string& text) {
        try {
            value = parse(text);
        } catch (const Error& error) {
            throw CLI::ValidationError(name, error.what());
        }
    };
    return command.add_option_function<std::string>(name, take, help);
}

}  // namespace a2ascope
