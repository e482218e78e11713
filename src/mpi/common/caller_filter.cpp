#include "mpi/common/caller_filter.hpp"

#include <filesystem>

#include "capture/modules.hpp"
#include "mpi/mpi_api.hpp"

namespace a2ascope {

bool CallerFilter::classify(std::uintptr_t return_address) noexcept try {
    const LoadedModule module = module_at(return_address);
    const std::string name = std::filesystem::path(module.name).filename();
    // The language bindings are other files, and count as the application. a2ascope's algorithms do not.
    static const char in_this_module = 0;
    const bool is_library = module.holds(reinterpret_cast<std::uintptr_t>(&PMPI_Get_library_version)) ||
                            module.holds(reinterpret_cast<std::uintptr_t>(&in_this_module)) ||
                            name.starts_with("mca_") || name.starts_with("libmca_");
    const std::lock_guard lock(mutex_);
    if (count_ < ranges_.size()) {
        ranges_[count_] = {module.begin, module.end - module.begin, !is_library};
        ++count_;
    }
    return !is_library;
} catch (const std::exception&) {
    return true;
}

}  // namespace a2ascope
