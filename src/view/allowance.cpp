#include "view/allowance.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t work_per_byte = 16;
constexpr std::uint64_t work_per_view = 2048;
constexpr std::uint64_t least_chunk_bytes = chunk_bytes / 32;

}  // namespace

Allowance::Allowance(Views& views, Archive& archive, std::uint64_t limit_bytes)
    : views_(views),
      archive_(archive),
      limit_bytes_(limit_bytes),
      work_left_(work_per_byte * (limit_bytes - std::min<std::uint64_t>(limit_bytes, archive.text().size()))) {}

void Allowance::seal() {
    if (archive_.seal(limit_bytes_)) {
        kept_items_ = ended_items_;
    } else {
        is_spent_ = true;
    }
}

void Allowance::add(const Query& query, std::uint64_t work) {
    const std::string key = query.key();
    if (is_spent_ || archive_.has(key)) return;
    if (work_left_ <= work) {
        seal();
        is_spent_ = true;
        return;
    }
    // Chunks shrink towards the limit, because one that passes it is lost whole.
    const std::uint64_t room = limit_bytes_ - std::min<std::uint64_t>(limit_bytes_, archive_.text().size());
    if (archive_.pending_bytes() >= std::min(chunk_bytes, std::max(2 * room, least_chunk_bytes))) seal();
    if (is_spent_) return;
    const std::string view = views_.answer(query);
    archive_.add(key, view);
    charge(work + work_per_view + view.size());
}

bool Allowance::end_item() {
    if (is_spent_) return false;
    ++ended_items_;
    if (archive_.pending_bytes() == 0) kept_items_ = ended_items_;
    return true;
}

std::uint64_t Allowance::finish() {
    if (!is_spent_) seal();
    return kept_items_;
}

}  // namespace a2ascope
