#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "analysis/text.hpp"
#include "model/ascii.hpp"
#include "model/error.hpp"
#include "model/run_info.hpp"
#include "placement/launch/allocation.hpp"
#include "placement/launch/host_names.hpp"
#include "store/typed_file.hpp"

namespace a2ascope {
namespace {

constexpr std::size_t largest_host_file_mebibytes = 64;

/// The words of a line without its comment. '=' and ':' are words of their own, so spacing does not matter.
std::vector<std::string_view> host_line_words(std::string_view line) {
    line = line.substr(0, line.find('#'));
    std::vector<std::string_view> words;
    while (!line.empty()) {
        const std::string_view word = line.substr(0, std::max<std::size_t>(1, line.find_first_of(" \t=:")));
        line.remove_prefix(word.size());
        if (word != " " && word != "\t") words.push_back(word);
    }
    return words;
}

/// The words of "name:4" if the line is "name,4", as a spreadsheet saves it. Otherwise none.
std::vector<std::string_view> comma_count_words(std::string_view line) {
    line = line.substr(0, line.find('#'));
    const std::size_t comma = line.rfind(',');
    if (comma == std::string_view::npos) return {};
    const std::vector<std::string_view> names = host_line_words(line.substr(0, comma));
    const std::vector<std::string_view> counts = host_line_words(line.substr(comma + 1));
    if (names.size() != 1 || counts.size() != 1 || !has_only_digits_and_dots(counts.front())) return {};
    return {names.front(), ":", counts.front()};
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), word) != choices.end();
}

/// From the words after the name; nothing if they do not say.
std::optional<std::uint32_t> stated_slots(const std::vector<std::string_view>& words) {
    const auto word = [&](std::size_t index) { return index < words.size() ? words[index] : std::string_view(); };
    const auto slots_at = [&](std::size_t index) { return parse_amount(word(index), "a number of slots"); };
    std::optional<std::uint32_t> slots;
    std::optional<std::uint32_t> most;
    std::size_t next = 1;
    if (word(1) == ":") ++next;
    if (next == 2 || (words.size() > 1 && std::isdigit(static_cast<unsigned char>(word(1)[0])) != 0)) {
        slots = slots_at(next++);
    }
    while (next < words.size()) {
        const std::string key = lower_case(word(next));
        const bool has_value = word(next + 1) == "=";
        if (has_value && is_among(key, {"slots", "cpu", "count"})) {
            if (slots) throw Error("the slots are given twice");
            slots = slots_at(next + 2);
        } else if (has_value && is_among(key, {"max_slots", "max-slots", "slots_max", "slots-max"})) {
            most = slots_at(next + 2);
        } else if (!has_value || !is_among(key, {"binding", "ifhn", "port", "user", "username"})) {
            throw Error("expected 'NAME slots=N' or 'NAME:N', but found " + excerpt(word(next)) + " after the name");
        }
        next += 3;
        while (key == "binding" && is_among(word(next), {":", "="})) next += 2;  // As in binding=user:0,1.
    }
    if (slots && most && *slots > *most) throw Error("there are more slots than max_slots");
    return slots ? slots : most;
}

class HostFileLines {
public:
    void add(std::string_view line) {
        std::vector<std::string_view> words = comma_count_words(line);
        has_comma_count_ |= !words.empty();
        if (words.empty()) words = host_line_words(line);
        if (words.empty()) return;
        const std::optional<std::uint32_t> slots = stated_slots(words);
        has_comma_list_ |= !slots && line.substr(0, line.find_first_of("[#")).find(',') != std::string_view::npos;
        if (has_comma_count_ && has_comma_list_) {
            throw Error("some lines are 'NAME,N' and others list names; if one is a heading, start it with '#'");
        }
        for (const std::string& name : expand_host_list(words.front())) {
            if (++mentions_ > max_ranks) throw Error("the file names hosts more often than a job can have ranks");
            const auto [found, is_new] = index_of_name_.try_emplace(lower_case(without_user(name)), entries_.size());
            if (is_new) add_host(name);
            if (entries_.size() > max_hosts) throw Error(fmt::format("there are more than {} hosts", max_hosts));
            Entry& entry = entries_[found->second];
            if (lower_case(entry.name) != lower_case(name)) fail_for_two_names(entry.name, name);
            entry.slots = std::min(max_ranks, entry.slots + slots.value_or(1));
            entry.is_bare = is_new && !slots;
            has_line_per_slot_ |= !is_new && !slots;
        }
    }

    Allocation finish() const {
        Allocation allocation;
        for (const Entry& entry : entries_) {
            if (entry.slots == 0) continue;
            allocation.hosts.push_back({entry.name, entry.is_bare && !has_line_per_slot_ ? 0 : entry.slots});
        }
        return allocation;
    }

private:
    struct Entry {
        std::string name;
        std::uint32_t slots = 0;
        bool is_bare = false;
    };

    [[noreturn]] static void fail_for_two_names(std::string_view one, std::string_view other) {
        throw Error(fmt::format("{} and {} are one host; write its name in one way", excerpt(one), excerpt(other)));
    }

    void add_host(const std::string& name) {
        const std::string_view host = without_user(name);
        if (has_only_digits_and_dots(host) && std::ranges::count(host, '.') != 3) {
            throw Error(excerpt(name) + " is not a host name; give slots as 'NAME slots=N' or 'NAME:N'");
        }
        // Two domains tell hosts apart, but a name without one could be either.
        const auto [first, is_new] = first_with_short_name_.try_emplace(lower_case(short_host_name(name)), name);
        if (!is_new && is_same_host(first->second, name)) fail_for_two_names(first->second, name);
        entries_.push_back({name});
    }

    std::vector<Entry> entries_;
    std::unordered_map<std::string, std::string> first_with_short_name_;
    std::unordered_map<std::string, std::size_t> index_of_name_;
    std::uint64_t mentions_ = 0;
    bool has_line_per_slot_ = false;
    bool has_comma_count_ = false;
    bool has_comma_list_ = false;
};

}  // namespace

Allocation parse_host_file(std::string_view text, std::string_view label) {
    if (text.find('\0') != std::string_view::npos) {
        throw Error(printable(label) + " is not plain text; if it is UTF-16, save it as UTF-8");
    }
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    const std::string_view line_end = text.find('\n') == std::string_view::npos ? "\r" : "\n";
    HostFileLines lines;
    for (std::uint64_t number = 1; !text.empty(); ++number) {
        std::string_view line = take_until(text, line_end);
        while (line.ends_with('\r')) line.remove_suffix(1);
        try {
            lines.add(line);
        } catch (const Error& error) {
            throw Error(fmt::format("{}:{}: {}", printable(label), number, error.what()));
        }
    }
    Allocation allocation = lines.finish();
    if (allocation.hosts.empty()) throw Error(printable(label) + " names no host with slots");
    return allocation;
}

Allocation read_host_file(const std::filesystem::path& path) {
    return parse_host_file(read_typed_file(path, "a host file", largest_host_file_mebibytes), path.string());
}

}  // namespace a2ascope
