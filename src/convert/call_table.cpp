#include "convert/call_table.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <tuple>

namespace a2ascope {
namespace {

constexpr std::size_t max_samples_in_memory = std::size_t{1} << 20;

}  // namespace

CallTable::CallTable(const Summary& summary, const BlockSource& blocks, const Pattern* pattern,
                     const OperationSet& operations)
    : profile_(summary.profile), labels_(label_kinds(summary)), ranks_of_group_(profile_.groups.size()) {
    keep_only(pattern, operations);
    blocks([&](const CallBlock& block) {
        for (std::size_t index = 0; index < block.calls.size(); ++index) {
            if (label(block.calls[index]).site != 0) add(block.calls[index], block.samples_of(index));
        }
    });
    const auto before = [](const Entry& a, const Entry& b) {
        return std::tie(a.order, a.first_sample) < std::tie(b.order, b.first_sample);
    };
    if (!std::is_sorted(calls_.begin(), calls_.end(), before)) std::stable_sort(calls_.begin(), calls_.end(), before);

    if (!spool_) return;
    spill();
    in_memory_ = std::vector<Sample>();
    mapping_ = ::mmap(nullptr, spooled_ * sizeof(Sample), PROT_READ, MAP_SHARED, spool_->descriptor(), 0);
    if (mapping_ == MAP_FAILED) throw_file_error("map", spool_->path());
}

CallTable::~CallTable() {
    if (mapping_ != nullptr) ::munmap(mapping_, spooled_ * sizeof(Sample));
}

std::span<const Sample> CallTable::samples(const Entry& call) const {
    const std::size_t count = ranks(call).size();
    if (mapping_ == nullptr) return {in_memory_.data() + call.first_sample, count};
    // Pages that have been read count against the job's memory until they are let go.
    read_since_release_ += count;
    if (read_since_release_ > max_samples_in_memory) {
        ::madvise(mapping_, spooled_ * sizeof(Sample), MADV_DONTNEED);
        read_since_release_ = 0;
    }
    return {static_cast<const Sample*>(mapping_) + call.first_sample, count};
}

std::vector<std::size_t> CallTable::calls_by_rank() const {
    std::vector<std::size_t> by_group(ranks_of_group_.size());
    for (const Call& call : calls_) ++by_group[kind(call).group];
    std::vector<std::size_t> by_rank(profile_.run.rank_count);
    for (std::size_t group = 0; group < by_group.size(); ++group) {
        for (const Rank rank : ranks_of_group_[group]) by_rank[rank] += by_group[group];
    }
    return by_rank;
}

void CallTable::keep_only(const Pattern* pattern, const OperationSet& operations) {
    for (KindId id = 0; id < labels_.size(); ++id) {
        const CallKind& candidate = profile_.kinds[id];
        const bool is_of_pattern = pattern == nullptr || candidate.pattern == pattern->matrix;
        if (!is_of_pattern || !operations[candidate.operation.index()]) labels_[id] = {};
        std::vector<Rank>& members = ranks_of_group_[candidate.group];
        if (labels_[id].site != 0 && members.empty()) members = sorted_ranks(profile_.groups[candidate.group]);
    }
}

void CallTable::add(const Call& call, std::span<const Sample> samples) {
    calls_.push_back({call, order_.next(call), spooled_ + in_memory_.size()});
    in_memory_.insert(in_memory_.end(), samples.begin(), samples.end());
    if (in_memory_.size() >= max_samples_in_memory) spill();
}

void CallTable::spill() {
    if (!spool_) spool_ = File::temporary(std::filesystem::temp_directory_path());
    spool_->write_at(spooled_ * sizeof(Sample),
                     {reinterpret_cast<const char*>(in_memory_.data()), in_memory_.size() * sizeof(Sample)});
    spooled_ += in_memory_.size();
    in_memory_.clear();
}

}  // namespace a2ascope
