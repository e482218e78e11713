#include "tune/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "exchange/rule.hpp"
#include "tune/openmpi_rules.hpp"

namespace a2ascope::tune {
namespace {

std::string from_environment(const std::string& variable) {
    const char* value = std::getenv(variable.c_str());
    return value != nullptr ? value : "";
}

/// As `ompi_info` lists them, with what Open MPI's files of settings say; empty without that program.
std::string open_mpi_parameters() {
    std::string listing;
    // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
    std::FILE* pipe = ::popen("ompi_info --param coll tuned --level 9 --parsable 2>/dev/null </dev/null", "r");
    if (pipe == nullptr) return listing;
    for (int character = 0; (character = std::fgetc(pipe)) != EOF;) listing += static_cast<char>(character);
    ::pclose(pipe);
    return listing;
}

/// MPICH names a variable's values only in its description, in their order, each before " - " and its meaning.
std::vector<std::string> texts_before_dashes(std::string_view description) {
    std::vector<std::string> texts;
    for (std::size_t dash = 0; (dash = description.find(" - ")) != std::string_view::npos;) {
        texts.emplace_back(description.substr(0, description.find_last_not_of(' ', dash) + 1));
        description.remove_prefix(dash + 3);
    }
    return texts;
}

void add_own_contenders(std::vector<Contender>& contenders, Method method, std::uint32_t ranks) {
    using Family = Algorithm::Family;
    std::vector<Algorithm> algorithms{{Family::spread_out}, {Family::pairwise}, Algorithm::bruck(), {Family::shared}};
    if (ranks > 4) algorithms.push_back(exchange::with_middle_radix(ranks));  // With fewer, that is Bruck's.
    if (method == Method::alltoallv) algorithms.push_back({Family::sparse});
    for (const Algorithm algorithm : algorithms) contenders.push_back({.name = algorithm.name(), .own = algorithm});
}

}  // namespace

SetAside prepare_environment(bool asks_open_mpi) {
    SetAside set_aside;
    const std::string tuned = "OMPI_MCA_coll_tuned_";
    const std::string listing = asks_open_mpi ? open_mpi_parameters() : "";
    const auto in_force = [&](const std::string& name) {
        const std::string label = "param:coll_tuned_" + name + ":value:";
        const std::size_t found = listing.find(label);
        if (std::getenv((tuned + name).c_str()) != nullptr || found == std::string::npos)
            return from_environment(tuned + name);
        const std::size_t begin = found + label.size();
        std::string value = listing.substr(begin, listing.find('\n', begin) - begin);
        return value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
    };
    if (in_force("use_dynamic_rules").find_first_of("1tTyYeE") == 0)
        set_aside.rules_file = in_force("dynamic_rules_filename");

    // Set and not unset, since the environment overrides Open MPI's files of settings.
    std::vector<std::pair<std::string, std::string>> settings{{tuned + "dynamic_rules_filename", ""},
                                                              {tuned + "alltoall_algorithm", "0"},
                                                              {tuned + "alltoallv_algorithm", "0"},
                                                              {tuned + "alltoall_algorithm_max_requests", "0"}};
    for (const std::string prefix : {"MPIR_CVAR_", "MPIR_PARAM_", "MPICH_"}) {
        for (const char* name :
             {"ALLTOALL_INTRA_ALGORITHM", "ALLTOALLV_INTRA_ALGORITHM", "COLL_SELECTION_TUNING_JSON_FILE"}) {
            if (!from_environment(prefix + name).empty()) set_aside.variables.push_back(prefix + name);
            ::unsetenv((prefix + name).c_str());
        }
    }
    for (const auto& [variable, value] : settings) {
        const std::string before = from_environment(variable);
        if (!before.empty() && before != value) set_aside.variables.push_back(variable);
        ::setenv(variable.c_str(), value.c_str(), 1);
    }
    ::setenv((tuned + "use_dynamic_rules").c_str(), "1", 1);
    return set_aside;
}

Library::Library(World& world, Controls& controls) : controls_(controls) {
    obstacle_ = world.broadcast(find_obstacle(world));
}

std::string Library::variable(Method method) const {
    if (controls_.is_open_mpi())
        return method == Method::alltoall ? "coll_tuned_alltoall_algorithm" : "coll_tuned_alltoallv_algorithm";
    return method == Method::alltoall ? "MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM" : "MPIR_CVAR_ALLTOALLV_INTRA_ALGORITHM";
}

std::string Library::find_obstacle(World& world) {
    std::uint64_t is_refused = 0;
    for (const Method method : {Method::alltoall, Method::alltoallv}) {
        if (!controls_.write(variable(method), 0)) is_refused = 1;
    }
    world.maximise({&is_refused, 1});
    if (is_refused != 0) return "the library does not let a program set " + variable(Method::alltoall);
    if (!controls_.is_open_mpi()) return "";

    // Open MPI never says which component has a call. But `tuned` refuses its algorithm for two ranks on more.
    bool is_obeyed = true;
    if (world.size() > 2) {
        force(Method::alltoall, {.name = {}, .number = two_proc_number});
        is_obeyed = controls_.alltoall_fails();
        release(Method::alltoall);
    }
    const int own_priority = controls_.read("coll_tuned_priority").value_or(0);
    for (const char* component : {"basic", "ucc", "hcoll"}) {
        const auto setting = [&](const char* name) {
            return controls_.read(fmt::format("coll_{}_{}", component, name));
        };
        const bool outranks = setting("enable") != 0 && setting("priority").value_or(-1) > own_priority;
        if (!outranks || (is_obeyed && world.size() > 2)) continue;
        return fmt::format(
            "Open MPI's component {0} takes the calls, since coll_{0}_priority is above "
            "coll_tuned_priority, and only the component tuned follows rules",
            component);
    }
    return is_obeyed ? "" : "Open MPI ignores a forced algorithm here, so a component other than tuned takes the calls";
}

std::vector<Contender> Library::mpich_contenders(Method method, std::uint32_t ranks) const {
    std::vector<Contender> contenders;
    const std::vector<std::string> texts = texts_before_dashes(controls_.describe(variable(method)));
    for (std::size_t number = 1; number < texts.size(); ++number) {
        // pairwise_sendrecv_replace is left out: it works only in place.
        const std::array names{"k_brucks", "brucks", "nb", "pairwise", "scattered"};
        const auto* name =
            std::ranges::find_if(names, [&](const char* known) { return texts[number].ends_with(known); });
        if (name == names.end()) continue;
        const auto radix =
            static_cast<int>(name == names.begin() ? std::max(2U, exchange::with_middle_radix(ranks).radix) : 0);
        contenders.push_back({radix > 0 ? fmt::format("{}:{}", *name, radix) : *name, static_cast<int>(number), radix});
    }
    return contenders;
}

std::vector<Contender> Library::contenders(Method method, std::uint32_t ranks) const {
    std::vector<Contender> contenders{{"default"}};
    if (obstacle_.empty() && controls_.is_open_mpi()) {
        const auto names = open_mpi_algorithms(method == Method::alltoall ? alltoall_id : alltoallv_id);
        for (std::size_t number = 1; number < names.size(); ++number) {
            if (number != two_proc_number || ranks == 2)
                contenders.push_back({std::string(names[number]), static_cast<int>(number)});
        }
    } else if (obstacle_.empty()) {
        std::ranges::copy(mpich_contenders(method, ranks), std::back_inserter(contenders));
    }
    add_own_contenders(contenders, method, ranks);
    return contenders;
}

void Library::force(Method method, const Contender& contender) {
    controls_.write(variable(method), contender.number);
    if (contender.radix > 0) controls_.write("MPIR_CVAR_ALLTOALL_BRUCKS_KVAL", contender.radix);
}

}  // namespace a2ascope::tune
