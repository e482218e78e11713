#pragma once

#include <string>

// What launchers and batch systems tell a rank about its job.

namespace a2ascope {

/// The same on all ranks of this launch and in no other; empty if the launcher gives no such thing.
std::string launch_id();

/// Empty outside a batch system.
std::string batch_job_id();

}  // namespace a2ascope
