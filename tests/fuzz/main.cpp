#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "readers.hpp"

namespace a2ascope::fuzz {
namespace {

std::vector<Reader> all_readers() {
    std::vector<Reader> readers = profile_readers();
    readers.insert(readers.end(), {journal_reader(), peer_folder_reader()});
    std::ranges::copy(text_readers(), std::back_inserter(readers));
    return readers;
}

Reader chosen_reader;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

/// The first argument is `--READER`, which libFuzzer passes over; without it, this lists the readers. If the second is
/// a folder, the seeds go there.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const std::vector<std::string> words(*arguments + 1, *arguments + *count);
    for (const Reader& reader : all_readers()) {
        if (words.empty() || words[0] != fmt::format("--{}", reader.name)) continue;
        chosen_reader = reader;
        if (words.size() < 2 || !std::filesystem::is_directory(words[1])) return 0;
        int number = 0;
        for (const std::string& seed : reader.seeds())
            std::ofstream(fmt::format("{}/seed{}", words[1], ++number)) << seed;
        return 0;
    }
    for (const Reader& reader : all_readers()) fmt::print("{}\n", reader.name);
    std::exit(words.empty() ? EXIT_SUCCESS : EXIT_FAILURE);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    try {
        chosen_reader.read({bytes, size});
    } catch (const Error&) {  // A refusal is a right answer.
    }
    return 0;
}

// NOLINTEND(readability-identifier-naming)

}  // namespace a2ascope::fuzz

#ifndef A2ASCOPE_FUZZ
/// A seed that is refused would leave the fuzzer at its reader's door.
int main() {
    int status = EXIT_SUCCESS;
    for (const a2ascope::fuzz::Reader& reader : a2ascope::fuzz::all_readers()) {
        try {
            for (const std::string& seed : reader.seeds()) reader.read(seed);
        } catch (const std::exception& failure) {
            std::fprintf(stderr, "%s: %s\n", reader.name.data(), failure.what());
            status = EXIT_FAILURE;
        }
    }
    return status;
}
#endif
