#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace a2ascope {

/// Cuts `count` items into consecutive parts, and returns what `work(begin, end)` gives for each. If all of them take
/// reading many `bytes` of rows, the parts are several and run side by side.
template <class Work>
auto in_parts(std::size_t count, std::size_t bytes, const Work& work) {
    constexpr std::size_t least_part_bytes = 1 << 20;
    constexpr std::size_t most_parts = 8;  // A login node has many cores, and many users.
    static const std::size_t cores = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_parts);
    const std::size_t parts = std::clamp<std::size_t>(bytes / least_part_bytes, 1, cores);

    using Result = decltype(work(count, count));
    std::vector<std::future<Result>> others;
    for (std::size_t part = 1; part < parts; ++part) {
        others.push_back(std::async(std::cref(work), count * part / parts, count * (part + 1) / parts));
    }
    std::vector<Result> results;
    results.push_back(work(0, count / parts));
    for (std::future<Result>& other : others) results.push_back(other.get());
    return results;
}

/// For work that gives a vector for each part: those end to end.
template <class Work>
auto joined_parts(std::size_t count, std::size_t bytes, const Work& work) {
    auto parts = in_parts(count, bytes, work);
    auto whole = std::move(parts.front());
    for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
        whole.insert(whole.end(), std::make_move_iterator(part->begin()), std::make_move_iterator(part->end()));
    }
    return whole;
}

}  // namespace a2ascope
