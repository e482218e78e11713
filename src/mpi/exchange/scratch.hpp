#pragma once

#include <memory>
#include <new>

#include "mpi/exchange/allowance.hpp"

namespace a2ascope::exchange {

/// A rank's own memory for blocks. It is null if the allowance or the system refuses.
class Scratch {
public:
    Scratch() = default;
    explicit Scratch(std::uint64_t bytes)
        : allowance_(bytes), data_(allowance_ ? new (std::nothrow) char[bytes] : nullptr) {}

    char* data() const { return data_.get(); }

private:
    Allowance allowance_;
    std::unique_ptr<char[]> data_;
};

}  // namespace a2ascope::exchange
