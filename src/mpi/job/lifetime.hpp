#pragma once

// The recording lasts from the first of MPI_Init and MPI_Session_init to the last of their ends.

namespace a2ascope {

/// Before MPI starts. Returns false if `a2ascope run` left no settings.
bool prepare_for_mpi(const char* library_version) noexcept;
bool wants_checking() noexcept;
bool wants_serving() noexcept;

void world_opened() noexcept;
void session_opened() noexcept;
/// The world or a session is about to end.
void closing() noexcept;

}  // namespace a2ascope
