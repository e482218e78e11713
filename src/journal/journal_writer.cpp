#include "journal/journal_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <string>

namespace a2ascope {
namespace {

std::size_t node_bytes() {
    return Mapping::whole_pages(sizeof(NodeHeader));
}

std::size_t region_bytes(std::uint32_t rank_count) {
    return Mapping::whole_pages(region_extent(rank_count) + extent_bytes);
}

/// Writing zeros takes the disk space now, where running out is an error and not a signal.
std::uint64_t reserve(const File& file, std::uint64_t offset, std::size_t bytes) {
    file.write_at(offset, std::string(bytes, '\0'));
    return offset;
}

struct flock whole_file(short type) {
    struct flock lock {};
    lock.l_type = type;
    return lock;
}

/// Ranks race to make the file, so none may write over the header. All zeros is its valid start.
File open_node_file(const std::filesystem::path& path) {
    File file(path, O_RDWR | O_CREAT);
    reserve(file, sizeof(NodeHeader), node_bytes() - sizeof(NodeHeader));
    struct flock in_use = whole_file(F_RDLCK);
    ::fcntl(file.descriptor(), F_OFD_SETLK, &in_use);
    return file;
}

}  // namespace

bool is_being_written(const std::filesystem::path& node_file) {
    struct flock probe = whole_file(F_WRLCK);
    return ::fcntl(File(node_file, O_RDONLY).descriptor(), F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
}

JournalWriter::JournalWriter(const std::filesystem::path& path, Rank rank, std::uint32_t rank_count,
                             Anchor first_anchor, Anchor (*read_anchor)())
    : file_(open_node_file(path)),
      rank_count_(rank_count),
      read_anchor_(read_anchor),
      node_(file_, 0, node_bytes()),
      region_offset_(reserve(file_, claim(region_bytes(rank_count)), region_bytes(rank_count))),
      region_(file_, region_offset_, region_bytes(rank_count)),
      extent_offset_(claim(extent_bytes)),
      header_(region_.at<RankHeader>(0)),
      begin_(region_.at<std::uint64_t>(region_extent(rank_count)) + 1),
      next_(begin_) {
    header_->rank = rank;
    header_->rank_count = rank_count;
    header_->state = RankState::stopped;
    header_->first_extent = extent_offset_;
    header_->first_anchor = first_anchor;
    update_anchor();
    header_->start_ticks = header_->latest_anchors[0].ticks;

    publish(node().magic, journal_magic);
    const std::atomic_ref last_region(node().last_region);
    while (!last_region.compare_exchange_weak(header_->previous_region, region_offset_)) {
    }
    first_on_node_ = std::atomic_ref(node().ranks_present)++ == 0;
    check_file();
}

std::uint64_t JournalWriter::claim(std::size_t bytes) const {
    return node_bytes() + std::atomic_ref(node().claimed_bytes).fetch_add(Mapping::whole_pages(bytes));
}

void JournalWriter::check_file() const {
    const bool header_gone = std::atomic_ref(node().magic).load() != journal_magic;
    if (header_gone || node_.lost() || region_.lost()) {
        throw Error("cannot write " + file_.path().string() + ": it was cut short, or its file system failed");
    }
}

void JournalWriter::update_anchor() {
    header_->latest_anchors[header_->anchor_count % 2] = read_anchor_();
    publish(header_->anchor_count, header_->anchor_count + 1);
}

void JournalWriter::flush() {
    const std::uint64_t next_extent = claim(extent_bytes);
    begin_[-1] = next_extent;
    check_file();
    file_.write_at(extent_offset_, {reinterpret_cast<const char*>(begin_ - 1), extent_bytes});
    extent_offset_ = next_extent;
    next_ = begin_;
    update_anchor();
}

void JournalWriter::put_words(const char* words, std::size_t count) {
    while (count > 0) {
        const std::size_t taken = std::min(count, static_cast<std::size_t>(begin_ + extent_log_words - next_));
        std::memcpy(next_, words, taken * sizeof *next_);
        words += taken * sizeof *next_;
        count -= taken;
        next_ += taken;
        if (next_ == begin_ + extent_log_words) flush();
        publish(header_->log_words, log_words_ += taken);
    }
}

void JournalWriter::put_blob(BlobKind kind, std::string_view bytes) {
    put_blob(kind, bytes.size(), [&](char* out) { return std::copy(bytes.begin(), bytes.end(), out); });
}

void JournalWriter::switch_to(StreamKey stream) {
    put(log_word::make(Tag::communicator, stream.communicator));
    if (stream.channel != 0) put(log_word::make(Tag::channel, stream.channel));
    stream_ = stream;
}

void JournalWriter::restart_time(std::uint64_t ticks) {
    put(log_word::make(Tag::time, ticks));
    previous_start_ = ticks;
    update_anchor();
}

void JournalWriter::put_exit(StreamKey stream, std::uint64_t duration) {
    select(stream);
    put(log_word::make(Tag::exit, duration));
}

JournalWriter::Pending JournalWriter::start(std::uint8_t slot, std::uint64_t ticks) {
    enter(slot, ticks);
    const Pending pending{ticks, log_words_, extent_offset_};
    put(log_word::make(Tag::exit, log_word::rejected));
    return pending;
}

void JournalWriter::complete(const Pending& pending, std::uint64_t duration) {
    const std::uint64_t word = log_word::make(Tag::exit, duration);
    const std::size_t index = pending.log_index % extent_log_words;
    if (pending.extent_offset == extent_offset_) return publish(begin_[index], word);
    file_.write_at(pending.extent_offset + (index + 1) * sizeof word, bytes_of(word));
}

void JournalWriter::close(RankState state) {
    header_->end_ticks = read_anchor_().ticks;
    update_anchor();
    publish(header_->state, state);
}

void JournalWriter::add_sync_point(const SyncPoint& point) {
    NodeHeader& shared = node();
    shared.sync[std::min<std::uint64_t>(shared.sync_count, 1)] = point;
    publish(shared.sync_count, shared.sync_count + 1);
}

}  // namespace a2ascope
