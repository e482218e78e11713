// What has reached the MPI library from the calling thread, as witness.c counts it.
#pragma once

typedef struct {
    long all_to_alls;
    long messages;
    long reductions;
} Witnessed;

Witnessed witnessed(void);

/// Pages that only the library's all-to-alls can touch, like a GPU's. There is room for one such buffer.
void* device_memory(void);
void open_device_memory(int open);
