#include "tune/mpich_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace a2ascope::tune {
namespace {

/// The object that is the value of `object`'s own member `key`, or nothing. The tree has no spaces, and no braces in
/// keys.
std::string_view member_of(std::string_view object, std::string_view key) {
    const std::string start = fmt::format("\"{}\":", key);
    std::size_t found = std::string_view::npos;
    int depth = 0;
    for (std::size_t at = 0; at < object.size(); ++at) {
        if (object[at] == '{' && ++depth == 2 && object.substr(0, at).ends_with(start)) found = at;
        if (object[at] == '}' && --depth == 1 && found < at) return object.substr(found, at + 1 - found);
    }
    return {};
}

std::string_view ordinary_branch(std::string_view tree, Method method) {
    const auto collective =
        member_of(tree, method == Method::alltoall ? "collective=alltoall" : "collective=alltoallv");
    return member_of(member_of(collective, "comm_type=intra"), "is_sendbuf_inplace=no");
}

std::string leaf_of(const Series& series, const Contender& contender) {
    const std::string name = contender.name.substr(0, contender.name.find(':'));
    return fmt::format(R"({{"algorithm=MPIR_{}_{}_{}":{{{}}}}})", operation_name(series.method).substr(4),
                       name == "nb" ? "allcomm" : "intra", name,
                       contender.radix > 0 ? fmt::format(R"("k={}":{{}})", contender.radix) : "");
}

/// Conditions are tried in order, and the first that holds is followed.
std::string branch_of(const Series& series, const std::string& built_in) {
    const std::vector<Band>& bands = series.bands[by_library];
    const auto node = [&](const Band& band) {
        return band.contender == default_contender ? built_in : leaf_of(series, series.contenders[band.contender]);
    };
    if (bands.size() == 1) return node(bands.front());
    std::string branch = "{";
    for (const Band& band : std::span(bands).first(bands.size() - 1)) {
        branch += fmt::format(R"("avg_msg_size<={}":{},)", band.block_bytes.last, node(band));
    }
    return branch + R"("avg_msg_size=any":)" + node(bands.back()) + '}';
}

}  // namespace

std::optional<std::string> built_in_tree(const std::filesystem::path& library_file) {
    std::ifstream file(library_file, std::ios::binary);
    for (std::string text; std::getline(file, text, '\0');) {
        // The device's layer has a tree too, of compositions.
        if (text.find(R"("algorithm=MPIR_Alltoall_intra_)") == std::string::npos) continue;
        text.erase(0, text.find(R"({"collective=)"));
        const bool is_whole = std::ranges::count(text, '{') == std::ranges::count(text, '}');
        if (is_whole && !ordinary_branch(text, Method::alltoall).empty() &&
            !ordinary_branch(text, Method::alltoallv).empty()) {
            return text;
        }
    }
    return std::nullopt;
}

std::string tuned_tree(std::string tree, std::span<const Series> all_series) {
    for (const Method method : {Method::alltoall, Method::alltoallv}) {
        const std::string_view place = ordinary_branch(tree, method);
        const std::string built_in(place);
        std::string branches;
        std::uint32_t covered = 0;
        for (const Series* series : changed_series(all_series, method)) {
            // Only "<=" is used, since MPICH 4.0 takes "comm_size<" for that too.
            if (series->ranks - 1 > covered)
                branches += fmt::format(R"("comm_size<={}":{},)", series->ranks - 1, built_in);
            branches += fmt::format(R"("comm_size<={}":{},)", series->ranks, branch_of(*series, built_in));
            covered = series->ranks;
        }
        if (branches.empty()) continue;
        tree.replace(static_cast<std::size_t>(place.data() - tree.data()), place.size(),
                     fmt::format(R"({{{}"comm_size=any":{}}})", branches, built_in));
    }
    return tree + '\n';
}

}  // namespace a2ascope::tune
