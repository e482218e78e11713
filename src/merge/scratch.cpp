#include "merge/scratch.hpp"

#include <algorithm>

namespace a2ascope {
namespace {

constexpr std::size_t tail_bytes = 512 << 10;

}  // namespace

std::uint64_t Scratch::append(std::string_view bytes) {
    const std::uint64_t offset = size();
    if (tail_.size() + bytes.size() <= tail_bytes) {
        tail_.raw(bytes);
    } else {
        write(tail_.view());
        tail_.clear();
        write(bytes);
    }
    return offset;
}

void Scratch::write(std::string_view bytes) {
    if (!file_) file_ = File::temporary(folder_);
    file_->write_at(written_, bytes);
    written_ += bytes.size();
}

void Scratch::read(std::uint64_t offset, std::span<char> into) const {
    bytes_read_ += into.size();
    const std::size_t on_disk = offset < written_ ? std::min(into.size(), written_ - offset) : 0;
    if (on_disk > 0 && file_->read_at(offset, into.first(on_disk)) != on_disk)
        throw Error("a scratch file is cut short");
    if (on_disk < into.size())
        tail_.view().copy(into.data() + on_disk, into.size() - on_disk, offset + on_disk - written_);
}

}  // namespace a2ascope
