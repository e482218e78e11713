#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/call_block.hpp"
#include "model/profile.hpp"
#include "store/file.hpp"

namespace a2ascope {

/// A profile on disk. Opening it checks every checksum and reads all but the single calls.
class ProfileFile {
public:
    /// Throws `Error` if nothing of it can be used. Otherwise `Profile::damage` says what was lost, if anything.
    explicit ProfileFile(File file);

    const Profile& profile() const { return profile_; }
    void for_each_block(const std::function<void(const CallBlock&)>& visit) const;

private:
    File file_;
    Profile profile_;
    std::vector<std::uint64_t> block_offsets_;
};

}  // namespace a2ascope
