#include "cli/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "present/columns.hpp"
#include "present/page.hpp"

namespace a2ascope {
namespace {

struct HelpEntry {
    std::string group;
    std::string label;
    std::string text;
};

HelpEntry help_entry(const CLI::Option& option) {
    if (option.get_positional()) return {"Arguments", option.get_name(true), option.get_description()};

    std::string label = option.get_snames().empty() ? "" : "-" + option.get_snames().front() + ", ";
    label += option.get_name() + " " + value_placeholder(option) + (option.get_allow_extra_args() ? "..." : "");
    std::string text = option.get_description();
    const std::vector<std::string> choices = listed_choices(option);
    const auto is_described = [&](const std::string& choice) { return text.find(choice) != std::string::npos; };
    if (!std::ranges::all_of(choices, is_described)) text += fmt::format("; one of {}", fmt::join(choices, ", "));
    if (!option.get_default_str().empty() && option.get_items_expected_max() > 0) {
        text += " (default: " + option.get_default_str() + ")";
    }
    for (const CLI::Option* needed : option.get_needs()) text += "; with " + needed->get_name();
    const bool is_ungrouped = CLI::detail::to_lower(option.get_group()) == "options";
    return {is_ungrouped ? "Options" : option.get_group(), label, text};
}

std::string positional_usage(const CLI::Option& option) {
    if (!option.get_option_text().empty()) return option.get_option_text();
    return option.get_required() ? option.get_name(true) : "[" + option.get_name(true) + "]";
}

std::string usage_line(const CLI::App& command, const std::string& name) {
    if (command.get_parent() == nullptr) return name + " COMMAND [OPTIONS]";
    std::string positionals;
    std::string required;
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_positional()) {
            positionals += " " + positional_usage(*option);
        } else if (option->get_required()) {
            required += " " + option->get_name() + " " + value_placeholder(*option);
        }
    }
    return name + required + " [OPTIONS]" + positionals;
}

/// The entries under their groups, which keep the order of their first entries.
std::string help_sections(std::vector<HelpEntry> entries) {
    std::size_t label_width = 0;
    for (const HelpEntry& entry : entries) label_width = std::max(label_width, entry.label.size());
    std::string text;
    for (auto first = entries.begin(); first != entries.end();) {
        const std::string group = first->group;
        const auto end = std::stable_partition(first, entries.end(), [&](auto& entry) { return entry.group == group; });
        text += "\n" + group + ":\n";
        for (; first != end; ++first) {
            std::ranges::replace(first->text, '\n', ' ');
            for (const std::string& line : wrap(first->text, Page::width - label_width - 2 * Page::indent)) {
                text += fmt::format("  {:{}}  {}\n", std::exchange(first->label, ""), label_width, line);
            }
        }
    }
    return text;
}

}  // namespace

std::string help_text(const CLI::App* command, const std::string& name, CLI::AppFormatMode /*mode*/) {
    std::vector<HelpEntry> entries;
    for (const CLI::App* below : command->get_subcommands({})) {
        entries.push_back({below->get_group(), below->get_name(), below->get_description()});
    }
    for (const bool is_positional : {true, false}) {
        for (const CLI::Option* option : command->get_options()) {
            if (option->get_positional() == is_positional) entries.push_back(help_entry(*option));
        }
    }
    std::erase_if(entries, [](const HelpEntry& entry) { return entry.group.empty(); });  // Hidden.
    return fmt::format("{}\n\nUsage: {}\n{}\n{}\n", command->get_description(), usage_line(*command, name),
                       help_sections(std::move(entries)), command->get_footer());
}

// CLI11 makes a type's name of the placeholder and what each check says of itself, as in "KEY:{bytes,calls}".

std::string value_placeholder(const CLI::Option& option) {
    if (!option.get_option_text().empty()) return option.get_option_text();
    const std::string type = option.get_type_name();
    return option.get_items_expected_max() == 0 ? "" : type.substr(0, type.find(':'));
}

std::vector<std::string> listed_choices(const CLI::Option& option) {
    const std::string type = option.get_type_name();
    const std::size_t start = type.find('{');
    if (start == std::string::npos) return {};
    return CLI::detail::split(type.substr(start + 1, type.find('}') - start - 1), ',');
}

}  // namespace a2ascope
