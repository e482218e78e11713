#include "mpi/exchange/devices.hpp"

#include <link.h>
#include <sys/uio.h>
#include <unistd.h>

#include <string_view>

namespace a2ascope::exchange {

bool has_device_driver() {
    const auto is_driver = [](dl_phdr_info* module, std::size_t /*size*/, void* /*unused*/) {
        std::string_view name = module->dlpi_name;
        name.remove_prefix(name.rfind('/') + 1);
        for (const char* driver : {"libcuda.", "libcudart.", "libamdhip64.", "libhsa-runtime64.", "libze_loader."}) {
            if (name.starts_with(driver)) return 1;
        }
        return 0;
    };
    return dl_iterate_phdr(is_driver, nullptr) != 0;
}

bool is_host_memory(const void* address) {
    char byte = 0;
    const iovec to{&byte, 1};
    const iovec from{const_cast<void*>(address), 1};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

}  // namespace a2ascope::exchange
