#pragma once

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <optional>
#include <string>

#include "exchange/policy.hpp"
#include "model/error.hpp"

namespace a2ascope {

/// `--algorithm` and its table, which `run` and `bench` share.
class AlgorithmOptions {
public:
    void add_to(CLI::App& command) {
        command
            .add_option("--algorithm", name_,
                        "Serve MPI_Alltoall and MPI_Alltoallv with a2ascope's own:\n" + std::string(algorithm_names))
            ->type_name("A");
        command
            .add_option("--algorithm-table", table_,
                        "Choices for auto (default: the file in " + std::string(exchange::table_variable) + ")")
            ->type_name("FILE");
    }

    /// Reads the table. Nothing if the library is to serve all calls.
    std::optional<exchange::Policy> policy() const {
        const std::optional<Algorithm> algorithm = name_ ? std::optional(parse_algorithm(*name_)) : std::nullopt;
        if (algorithm != Algorithm{Algorithm::Family::automatic}) {
            if (table_) throw Error("--algorithm-table goes with --algorithm auto");
            return algorithm ? std::optional(exchange::Policy{*algorithm, {}}) : std::nullopt;
        }
        const char* variable = std::getenv(exchange::table_variable);
        if (variable == nullptr) variable = std::getenv(exchange::forwarded_table_variable);
        const std::string path = table_.value_or(variable != nullptr ? variable : "");
        return exchange::Policy{*algorithm, path.empty() ? exchange::Table{} : exchange::read_table(path)};
    }

private:
    std::optional<std::string> name_;
    std::optional<std::string> table_;
};

}  // namespace a2ascope
