#pragma once

// How `a2ascope run` tells the libraries in the application what to do. They remove these when MPI starts.

namespace a2ascope::environment {

inline constexpr const char* program = "A2ASCOPE_RUN_PROGRAM";    ///< a2ascope itself, which resolves stacks.
inline constexpr const char* recorder = "A2ASCOPE_RUN_RECORDER";  ///< The library that the preloaded one loads.
inline constexpr const char* preload = "A2ASCOPE_RUN_PRELOAD";    ///< The entry that was added to LD_PRELOAD.
inline constexpr const char* watcher = "A2ASCOPE_RUN_WATCHER";    ///< The socket to tell that MPI is in use.
inline constexpr const char* output = "A2ASCOPE_RUN_OUTPUT";
inline constexpr const char* named_by_default = "A2ASCOPE_RUN_NAMED_BY_DEFAULT";
inline constexpr const char* precision_ppm = "A2ASCOPE_RUN_PRECISION";
inline constexpr const char* operations = "A2ASCOPE_RUN_OPERATIONS";
inline constexpr const char* all_ranks = "A2ASCOPE_RUN_ALL_RANKS";
inline constexpr const char* expects_others = "A2ASCOPE_RUN_EXPECTS_OTHERS";  ///< The launcher's first of several.
inline constexpr const char* hang_timeout_ns = "A2ASCOPE_RUN_HANG_TIMEOUT";   ///< 0 unless the checker is on.
inline constexpr const char* suppressions = "A2ASCOPE_RUN_SUPPRESS";
inline constexpr const char* policy = "A2ASCOPE_RUN_ALGORITHM";  ///< Empty, or an `exchange::Policy` as text.
inline constexpr const char* notice_delay_s = "A2ASCOPE_RUN_NOTICE_DELAY";  ///< Empty unless a terminal would show it.
inline constexpr const char* record = "A2ASCOPE_RUN_RECORD";

}  // namespace a2ascope::environment
