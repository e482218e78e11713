#pragma once

#include <string>

namespace a2ascope {

/// Starts a process that prints `message` if this one ends before the recorder has seen MPI start.
///
/// `run` becomes the application, so that signals and the exit status need no passing on, and is not there to explain
/// afterwards. The watcher is no child of the application, and leaves as soon as MPI starts.
void start_watcher(const std::string& message);

}  // namespace a2ascope
