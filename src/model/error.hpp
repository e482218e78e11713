#pragma once

#include <stdexcept>
#include <utility>

namespace a2ascope {

/// A failure whose message is fit to show to the user as it is.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Converts between integer types, and throws rather than change the value.
template <class To, class From>
constexpr To narrow(From value) {
    if (!std::in_range<To>(value)) throw Error("a number is out of range");
    return static_cast<To>(value);
}

}  // namespace a2ascope
