#pragma once

#include <cstddef>
#include <cstdint>

#include "store/file.hpp"

namespace a2ascope {

/// Part of a file, mapped for writing and shared with the node's other processes.
///
/// Touching such memory raises SIGBUS if the file was cut short, or if a copy-on-write or network file system runs out
/// of space. That must not end the application, so the first mappings of a process turn into plain memory instead.
class Mapping {
public:
    Mapping(const File& file, std::uint64_t offset, std::size_t bytes);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    template <class T>
    T* at(std::size_t offset) const {
        return reinterpret_cast<T*>(begin_ + offset);
    }
    /// The file failed, and what is stored here no longer reaches it.
    bool lost() const;

    static std::size_t whole_pages(std::size_t bytes);

private:
    char* begin_;
    std::size_t bytes_;
};

}  // namespace a2ascope
