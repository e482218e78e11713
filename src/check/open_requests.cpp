#include "check/open_requests.hpp"

#include <algorithm>

namespace a2ascope::check {

void OpenRequests::add(const Request& request) {
    constexpr std::size_t most_sharers = 32;
    Request* first = requests_.find(request.handle);
    if (first == nullptr) {
        requests_.put(request.handle, request);
        return;
    }
    ++first->holders;
    first->purpose = request.purpose;
    if (sharers_.size() < most_sharers) sharers_.push_back(request);
}

void OpenRequests::complete(std::uintptr_t handle, const void* variable) {
    Request* first = requests_.find(handle);
    if (first == nullptr) return;
    const auto shares = [&](const Request& sharer) { return sharer.handle == handle; };
    if (--first->holders == 0) {
        requests_.take(handle);
        std::erase_if(sharers_, shares);
        return;
    }
    auto sharer = std::ranges::find_if(
        sharers_, [&](const Request& other) { return shares(other) && other.variable == variable; });
    if (sharer == sharers_.end() && first->variable == variable) {
        sharer = std::ranges::find_if(sharers_, shares);
        if (sharer == sharers_.end()) return;
        first->variable = sharer->variable;
        first->birth = sharer->birth;
    }
    if (sharer != sharers_.end()) sharers_.erase(sharer);
}

}  // namespace a2ascope::check
