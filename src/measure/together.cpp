#include "measure/together.hpp"

#include <algorithm>
#include <new>

namespace a2ascope {

void together(World& world, const std::function<void()>& work) {
    std::string failure;
    try {
        work();
    } catch (const std::bad_alloc&) {
        failure = "rank " + std::to_string(world.rank()) + " ran out of memory";
    } catch (const std::exception& error) {
        failure = error.what();
    }
    std::uint64_t any_failed = failure.empty() ? 0 : 1;
    world.maximise({&any_failed, 1});
    if (any_failed == 0) return;
    std::vector<std::string> failures = world.gather(failure);
    std::erase(failures, "");
    throw JobError(failures.empty() ? "" : failures.front());
}

void on_first_rank(World& world, const std::function<void()>& work) {
    together(world, [&] {
        if (world.rank() == 0) work();
    });
}

}  // namespace a2ascope
