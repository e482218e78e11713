#pragma once

namespace a2ascope::exchange {

/// Whether a GPU's driver is loaded. An MPI library that takes device memory has done so by the end of MPI_Init.
bool has_device_driver();

/// Whether the kernel can read the byte as ordinary memory, which it cannot on any vendor's device.
bool is_host_memory(const void* address);

}  // namespace a2ascope::exchange
