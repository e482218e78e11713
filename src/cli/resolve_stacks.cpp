#include "symbols/resolve_stacks.hpp"

#include <iostream>
#include <iterator>

#include "cli/commands.hpp"
#include "model/bytes.hpp"
#include "model/hash.hpp"

namespace a2ascope {

// Rank 0 runs this when it writes the profile, which keeps debug information out of the application's memory.
void add_resolve_stacks_command(CLI::App& app) {
    app.add_subcommand("resolve-stacks")->group("")->callback([] {
        const std::string resolved = resolve_stacks(std::string(std::istreambuf_iterator<char>(std::cin), {}));
        ByteWriter checksum;
        checksum.word(hash_bytes(resolved));
        std::cout << checksum.view() << resolved;
    });
}

}  // namespace a2ascope
