#include <cstdio>
#include <map>

#include "journal/journal_folder.hpp"
#include "made_up_job.hpp"

namespace a2ascope {
namespace {

constexpr const char* usage =
    "usage: made_up_job profile|journals|merge OUT RANKS CALLS sparse|uniform|dense PATTERNS COMMUNICATORS SEED";

void write_journals(const MadeUpJob& job, const std::filesystem::path& profile) {
    const JournalFolder folder(profile);
    if (!std::filesystem::create_directory(folder.path())) throw Error(folder.path().string() + " exists");
    for (std::uint32_t host = 0; host * MadeUpJob::ranks_per_host < job.ranks; ++host) {
        write_made_up_journal(job, host, folder.node_file(std::to_string(host)));
    }
}

void run(const std::vector<std::string>& words) {
    using Shape = MadeUpJob::Shape;
    const std::map<std::string, Shape> shapes{
        {"sparse", Shape::sparse}, {"uniform", Shape::uniform}, {"dense", Shape::dense}};
    const std::map<std::string, void (*)(const MadeUpJob&, const std::filesystem::path&)> tasks{
        {"profile", write_made_up_profile}, {"journals", write_journals}, {"merge", print_merge_levels}};
    if (words.size() != 8 || !tasks.contains(words[0]) || !shapes.contains(words[4])) throw Error(usage);
    const MadeUpJob job{.ranks = narrow<Rank>(std::stoull(words[2])),
                        .calls = std::stoull(words[3]),
                        .patterns = std::stoull(words[5]),
                        .communicators = narrow<std::uint32_t>(std::stoull(words[6])),
                        .shape = shapes.at(words[4]),
                        .seed = std::stoull(words[7])};
    if (job.ranks == 0 || job.patterns == 0 || job.communicators == 0) throw Error(usage);
    tasks.at(words[0])(job, words[1]);
}

}  // namespace
}  // namespace a2ascope

int main(int argc, char** argv) {
    try {
        a2ascope::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "made_up_job: %s\n", error.what());
        return 1;
    }
}
