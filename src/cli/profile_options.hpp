#pragma once

#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "model/operation.hpp"

namespace a2ascope {

/// The options of every command that reads a profile: which one, and which of its calls.
struct ProfileOptions {
    std::string path;
    std::optional<std::string> operation_names;

    void add_to(CLI::App& command) {
        command.add_option("PROFILE", path, "The profile, as written by 'a2ascope run'")->required();
        add_operations_to(command);
    }
    void add_operations_to(CLI::App& command) {
        command.add_option("--op", operation_names, "Keep only this operation's calls; several go between commas")
            ->type_name("MPI_NAME");
    }

    OperationSet operations() const {
        return operation_names ? parse_operations(*operation_names) : OperationSet{}.set();
    }
};

/// Accepts 1, 2, 3 and so on.
inline CLI::Validator counting_number() {
    const auto complaint = [](const std::string& text) {
        const bool is_valid = text.size() <= 18 && text.find_first_of("123456789") == 0 &&
                              text.find_first_not_of("0123456789") == std::string::npos;
        return is_valid ? std::string() : "'" + text + "' is not a whole number from 1 up";
    };
    return {complaint, ""};
}

}  // namespace a2ascope
