// Usage: write_tuning FOLDER LIBRARY SERIES...
// Writes the settings of `a2ascope tune` for fixed choices. LIBRARY is "openmpi", or the file of an MPICH.
// A series is one argument, as in "alltoall 4 0 bruck 100 default": the ranks, and each band's start and algorithm.

#include <algorithm>
#include <fstream>
#include <sstream>

#include "tune/mpich_tree.hpp"
#include "tune/settings.hpp"

using namespace a2ascope;
using namespace a2ascope::tune;

static Series parse_series(const std::string& text) {
    std::istringstream in(text);
    Series series{.contenders = {{"default"}}};
    std::string name;
    in >> name >> series.ranks;
    series.method = name == "alltoall" ? Method::alltoall : Method::alltoallv;
    const auto names = open_mpi_algorithms(alltoall_id);
    std::vector<Band>& bands = series.bands[by_library];
    for (std::uint64_t first = 0; in >> first >> name;) {
        if (!bands.empty()) bands.back().block_bytes.last = first - 1;
        bands.push_back({{first, UINT64_MAX}, name == "default" ? default_contender : series.contenders.size()});
        series.contenders.push_back({name, static_cast<int>(std::ranges::find(names, name) - names.begin())});
        if (name.starts_with("k_brucks:")) series.contenders.back().radix = std::stoi(name.substr(9));
    }
    return series;
}

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    const std::filesystem::path folder = words.at(1);
    Target target{.library = "a test", .is_open_mpi = words.at(2) == "openmpi"};
    if (!target.is_open_mpi) target.mpich_tree = built_in_tree(words[2]);
    std::vector<Series> all_series(words.size() - 3);
    std::transform(words.begin() + 3, words.end(), all_series.begin(), parse_series);
    std::filesystem::create_directories(folder);
    for (const OutputFile& file : settings_files(all_series, target, folder))
        std::ofstream(folder / file.name) << file.text;
}
