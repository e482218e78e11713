#include "view/archive.hpp"

#include <zstd.h>

#include "model/error.hpp"
#include "model/hash.hpp"
#include "picture/base64.hpp"

namespace a2ascope {
namespace {

constexpr int archive_compression_level = 6;

std::string packed(std::string_view bytes) {
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), archive_compression_level);
    if (ZSTD_isError(size) != 0) throw Error(std::string("cannot compress: ") + ZSTD_getErrorName(size));
    return base64({frame.data(), size});
}

}  // namespace

void Archive::mark(const std::string& key) {
    keys_.insert(key);
    pending_keys_.push_back(key);
}

void Archive::add(const std::string& key, std::string_view view) {
    mark(key);
    index_ += key;
    const auto [earlier, is_new] = key_by_content_.try_emplace(hash_bytes(view), key);
    if (is_new) {
        pending_contents_.push_back(earlier->first);
        views_.append(view).append(1, '\0');
    } else {
        index_.append(1, ' ').append(earlier->second);
    }
    index_ += '\n';
}

bool Archive::seal(std::uint64_t limit_bytes) {
    if (index_.empty()) return true;
    const std::string line = packed(index_) + ' ' + packed(views_) + '\n';
    const bool fits = text_.size() + line.size() <= limit_bytes;
    if (fits) {
        text_ += line;
    } else {
        for (const std::string& key : pending_keys_) keys_.erase(key);
        for (const std::uint64_t content : pending_contents_) key_by_content_.erase(content);
    }
    index_.clear();
    views_.clear();
    pending_keys_.clear();
    pending_contents_.clear();
    return fits;
}

}  // namespace a2ascope
