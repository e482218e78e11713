#pragma once

#include <functional>

#include "measure/world.hpp"
#include "model/error.hpp"

namespace a2ascope {

/// Every rank is throwing one, so they can still end in order. Only rank 0's has the message.
class JobError : public Error {
public:
    using Error::Error;
};

/// Every rank does `work`, which must not communicate. If it throws on any, all throw a `JobError`.
void together(World& world, const std::function<void()>& work);

/// Likewise, for work that only rank 0 does.
void on_first_rank(World& world, const std::function<void()>& work);

}  // namespace a2ascope
