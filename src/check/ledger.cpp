#include "check/ledger.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace a2ascope::check {
namespace {

std::string stop_note(std::size_t index) {
    return "stop." + std::to_string(index);
}

}  // namespace

Ledger::Entry* Ledger::entry_for(std::uint64_t key, bool& is_new) {
    for (std::size_t probe = 0; probe < node_.entries.size(); ++probe) {
        Entry& entry = node_.entries[(key + probe) % node_.entries.size()];
        std::uint64_t found = 0;
        is_new = entry.key.compare_exchange_strong(found, key);
        if (is_new || found == key) return &entry;
    }
    return nullptr;
}

Ledger::Turn Ledger::claim(std::uint64_t key) {
    if (bool is_new = false; entry_for(key, is_new) != nullptr && !is_new) return Turn::this_node;
    const bool is_taken = folder_ != nullptr && folder_->leave_note(std::to_string(key)) == JournalFolder::Note::taken;
    return is_taken ? Turn::other_node : Turn::mine;
}

void Ledger::settle(std::uint64_t key, std::uint64_t outcome) {
    if (folder_ != nullptr) folder_->leave_note(std::to_string(key) + ".outcome", std::to_string(outcome));
    if (bool is_new = false; Entry* entry = entry_for(key, is_new)) entry->outcome = outcome;
}

void Ledger::note_stop(std::uint64_t key) {
    for (std::atomic<std::uint64_t>& place : node_.stop_keys) {
        if (std::uint64_t none = 0; place.compare_exchange_strong(none, key)) break;
    }
    for (std::size_t index = 0; folder_ != nullptr && index < most_stops; ++index) {
        if (folder_->leave_note(stop_note(index), std::to_string(key)) != JournalFolder::Note::taken) break;
    }
}

void Ledger::await_stop() {
    for (const std::uint64_t key : node_.stop_keys) {
        if (bool is_new = false; key != 0 && entry_for(key, is_new) != nullptr) await(key, Turn::this_node);
    }
    for (; folder_ != nullptr; ++awaited_notes_) {
        const std::uint64_t key = number_in_note(stop_note(awaited_notes_));
        if (key == 0) break;
        await(key, Turn::other_node);
    }
}

std::uint64_t Ledger::number_in_note(const std::string& name) const {
    return std::strtoull(folder_->note(name).c_str(), nullptr, 10);
}

void Ledger::note_failure() {
    if (!node_.has_failure.exchange(true) && folder_ != nullptr) folder_->leave_note("failure", "1");
}

bool Ledger::has_failure() const {
    return node_.has_failure || (folder_ != nullptr && !folder_->note("failure").empty());
}

std::uint64_t Ledger::await(std::uint64_t key, Turn turn) {
    using namespace std::chrono_literals;
    bool is_new = false;
    Entry* entry = entry_for(key, is_new);
    const auto deadline = std::chrono::steady_clock::now() + 130s;
    for (auto pause = 500us; std::chrono::steady_clock::now() < deadline; pause = std::min(pause * 5 / 4, 50'000us)) {
        const std::uint64_t outcome =
            turn == Turn::this_node ? entry->outcome.load() : number_in_note(std::to_string(key) + ".outcome");
        if (outcome != 0 && entry != nullptr) entry->outcome = outcome;
        if (outcome != 0) return outcome;
        std::this_thread::sleep_for(pause);
    }
    return 0;
}

}  // namespace a2ascope::check
