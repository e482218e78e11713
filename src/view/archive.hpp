#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace a2ascope {

inline constexpr std::uint64_t chunk_bytes = 1 << 19;  // The page unpacks that in a few milliseconds.

/// Views as an offline page holds them, in chunks that it unpacks when it first needs one of their views.
///
/// A chunk is one line of text: its index, a space and its views, each zstd-compressed and in base64. The views are
/// separated by zero bytes. The index has a line for each key: the key alone if it names the chunk's next view, or
/// followed by a space and an earlier key whose view is the same.
class Archive {
public:
    bool has(const std::string& key) const { return keys_.contains(key); }
    void add(const std::string& key, std::string_view view);
    /// Adds a key that the page never sees, and that is forgotten with the views around it.
    void mark(const std::string& key);

    /// Of the views that are not yet in a chunk, uncompressed.
    std::size_t pending_bytes() const { return index_.size() + views_.size(); }
    /// Makes a chunk of them. If `text` would then exceed `limit_bytes`, forgets them instead and returns false.
    bool seal(std::uint64_t limit_bytes);

    const std::string& text() const { return text_; }

private:
    std::string text_;
    std::unordered_set<std::string> keys_;
    std::unordered_map<std::uint64_t, std::string> key_by_content_;

    std::string index_;
    std::string views_;
    std::vector<std::string> pending_keys_;
    std::vector<std::uint64_t> pending_contents_;
};

}  // namespace a2ascope
