#pragma once

#include <cstdint>
#include <vector>

namespace a2ascope::check {

/// Bytes from `begin` up to `end`.
struct Segment {
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

/// The bytes that a datatype covers, in its order. One of too many separate pieces is not known.
class Layout {
public:
    static constexpr std::size_t most_segments_of_type = 1 << 15;

    explicit Layout(std::size_t most_segments = most_segments_of_type) : most_segments_(most_segments) {}

    void add(Segment segment);
    /// Adds `count` copies of `part`, `stride` bytes apart.
    void add(const Layout& part, std::int64_t offset, std::int64_t count, std::int64_t stride);
    void forget();

    bool is_known() const { return is_known_; }
    const std::vector<Segment>& segments() const { return segments_; }
    bool overlaps_itself() const;

private:
    std::size_t most_segments_;
    std::vector<Segment> segments_;
    bool is_known_ = true;
};

}  // namespace a2ascope::check
