#include "check/layout.hpp"

#include <algorithm>

namespace a2ascope::check {

void Layout::add(Segment segment) {
    if (!is_known_ || segment.begin == segment.end) return;
    if (!segments_.empty() && segments_.back().end == segment.begin) {
        segments_.back().end = segment.end;
    } else if (segments_.size() < most_segments_) {
        segments_.push_back(segment);
    } else {
        forget();
    }
}

void Layout::add(const Layout& part, std::int64_t offset, std::int64_t count, std::int64_t stride) {
    if (count <= 0) return;
    if (!part.is_known_) return forget();
    if (part.segments_.empty()) return;
    const Segment first = part.segments_.front();
    if (part.segments_.size() == 1 && first.end - first.begin == stride) {
        return add({offset + first.begin, offset + first.begin + count * stride});
    }
    if (static_cast<std::size_t>(count) > most_segments_) return forget();
    for (; count > 0 && is_known_; --count, offset += stride) {
        for (const Segment& segment : part.segments_) add({offset + segment.begin, offset + segment.end});
    }
}

void Layout::forget() {
    is_known_ = false;
    segments_ = std::vector<Segment>();
}

bool Layout::overlaps_itself() const {
    const auto has_step_back = [](const std::vector<Segment>& segments) {
        const auto steps_back = [](Segment one, Segment next) { return next.begin < one.end; };
        return std::ranges::adjacent_find(segments, steps_back) != segments.end();
    };
    if (!has_step_back(segments_)) return false;
    std::vector<Segment> sorted = segments_;
    std::ranges::sort(sorted, {}, &Segment::begin);
    return has_step_back(sorted);
}

}  // namespace a2ascope::check
