#include "cli/completion.hpp"

#include <algorithm>

#include "analysis/colour_scale.hpp"
#include "cli/help.hpp"
#include "measure/named_patterns.hpp"
#include "model/ascii.hpp"
#include "model/operation.hpp"
#include "schedule/algorithm.hpp"

namespace a2ascope {
namespace {

/// The words that begin with what has been typed, in any case.
class WordOffer {
public:
    /// `kept` is the part of the word at the cursor that stays, such as "--op=".
    WordOffer(std::string kept, std::string_view typed) : kept_(std::move(kept)), typed_(lower_case(typed)) {}

    void add(const std::string& word, std::string meaning = {}) {
        std::ranges::replace(meaning, '\n', ' ');
        if (lower_case(word).starts_with(typed_)) lines_ += kept_ + word + '\t' + meaning + '\n';
    }
    bool is_empty() const { return lines_.empty(); }
    std::string answer() const { return "words\n" + lines_; }

private:
    std::string kept_;
    std::string typed_;
    std::string lines_;
};

/// Of a list such as "a, b or c".
std::vector<std::string> names_in_list(std::string list) {
    std::erase(list, ',');
    std::vector<std::string> names = CLI::detail::split(list, ' ');
    std::erase(names, "or");
    return names;
}

/// That of `bench`, which may also name a file.
bool takes_pattern_name(const CLI::Option& option) {
    return option.get_name() == "--pattern" && value_placeholder(option) == "NAME";
}

/// Options that a2ascope parses itself take their names from where their parsers do.
std::vector<std::string> value_choices(const CLI::Option& option) {
    const std::string name = option.get_name();
    std::vector<std::string> choices = listed_choices(option);
    if (name == "--algorithm") {
        choices = names_in_list(std::string(algorithm_names));
        for (std::string& choice : choices) choice.erase(std::min(choice.find(':'), choice.size() - 1) + 1);  // radix:
    } else if (takes_pattern_name(option)) {
        choices = names_in_list(pattern_names());
    } else if (name == "--mpi") {
        choices = {"openmpi", "mpich"};
    } else if (name == "--scale") {
        for (int kind = 0; kind <= static_cast<int>(ScaleKind::quantile); ++kind) {
            choices.emplace_back(scale_name(static_cast<ScaleKind>(kind)));
        }
    } else if (name == "--op" || name == "--only") {
        choices = {"all-to-all"};
        for (std::uint32_t index = 0; index < Operation::count; ++index) {
            choices.push_back(Operation::from_index(index).name());
        }
    }
    return choices;
}

/// The kind of name that the shell lists for a placeholder, if any.
std::string listed_by_shell(const std::string& placeholder) {
    if (placeholder == "DIR") return "folders\n";
    if (placeholder == "APP") return "programs\n";
    const bool is_file =
        placeholder == "FILE" || placeholder == "PATH" || placeholder == "OUT" || placeholder == "PROFILE";
    return is_file ? "files\n" : "";
}

/// The value starts at `start` of `word`, and may be a list between commas.
std::string complete_value(const CLI::Option& option, const std::string& word, std::size_t start) {
    if (std::string listed = listed_by_shell(value_placeholder(option)); !listed.empty()) return listed;
    start = std::max(start, word.rfind(',') + 1);
    WordOffer offer(word.substr(0, start), word.substr(start));
    for (const std::string& choice : value_choices(option)) offer.add(choice);
    return offer.is_empty() && takes_pattern_name(option) ? "files\n" : offer.answer();
}

std::string complete_option(const CLI::App& command, const std::string& word) {
    const std::size_t equals = word.find('=');
    if (equals != std::string::npos) {
        const CLI::Option* option = command.get_option_no_throw(word.substr(0, equals));
        if (option != nullptr) return complete_value(*option, word, equals + 1);
    }
    WordOffer offer({}, word);
    for (const CLI::Option* option : command.get_options()) {
        const bool is_hidden = option->get_group().empty();
        if (option->nonpositional() && !is_hidden) offer.add(option->get_name(), option->get_description());
    }
    return offer.answer();
}

std::string complete_command(const CLI::App& app, const std::string& word) {
    WordOffer offer({}, word);
    for (const CLI::App* command : app.get_subcommands({})) {
        if (!command->get_group().empty()) offer.add(command->get_name(), command->get_description());
    }
    return offer.answer();
}

/// The option whose value comes after `words`, if any.
const CLI::Option* option_awaiting_value(const CLI::App& command, const std::vector<std::string>& words) {
    const auto last = std::find_if(words.rbegin(), words.rend(), [](auto& word) { return word.starts_with('-'); });
    const CLI::Option* option = last == words.rend() ? nullptr : command.get_option_no_throw(*last);
    if (option == nullptr || option->get_items_expected_max() == 0) return nullptr;
    return last == words.rbegin() || option->get_allow_extra_args() ? option : nullptr;
}

}  // namespace

std::string completions(const CLI::App& app, std::vector<std::string> words) {
    const std::string word = words.back();
    words.pop_back();
    if (words.empty()) return word.starts_with('-') ? complete_option(app, word) : complete_command(app, word);
    if (words.size() == 1 && words.front() == "help") return complete_command(app, word);
    const CLI::App* command = find_command(app, words.front());
    if (command == nullptr) return "words\n";
    if (!split_off_application(app, words).empty()) return "files\n";

    if (word.starts_with('-')) return complete_option(*command, word);
    if (const CLI::Option* option = option_awaiting_value(*command, words)) return complete_value(*option, word, 0);
    const auto positionals = command->get_options([](const CLI::Option* option) { return option->get_positional(); });
    if (positionals.empty()) return complete_option(*command, word);
    const std::string listed = listed_by_shell(positionals.front()->get_name(true));
    return listed.empty() ? "files\n" : listed;
}

}  // namespace a2ascope
