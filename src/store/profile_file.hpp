#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "model/call_block.hpp"
#include "model/on_progress.hpp"
#include "model/profile.hpp"
#include "store/call_codec.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// A profile on disk. Opening it checks every checksum and reads all but the single calls.
class ProfileFile {
public:
    /// Throws `Error` if nothing of it can be used. Otherwise `Profile::damage` says what was lost, if anything.
    explicit ProfileFile(File file, const OnProgress& on_progress = ignore_progress);

    const Profile& profile() const { return profile_; }
    void for_each_block(const std::function<void(const CallBlock&)>& visit,
                        const OnProgress& on_progress = ignore_progress) const;

private:
    friend class BlockReader;

    File file_;
    Profile profile_;
    std::vector<std::uint64_t> block_offsets_;
};

/// Reads a profile's blocks of calls in any order. The file must outlive it, and each thread needs its own.
class BlockReader {
public:
    explicit BlockReader(const ProfileFile& file);

    std::size_t count() const { return file_.block_offsets_.size(); }
    void read(std::size_t index, CallBlock& block);

private:
    const ProfileFile& file_;
    std::vector<std::uint32_t> ranks_of_kind_;
    CallCodec codec_;
    Unpacker unpacker_;
    std::string buffer_;
};

}  // namespace a2ascope
