#pragma once

#include <fmt/core.h>

#include <string_view>

#include "convert/call_table.hpp"
#include "convert/output_folder.hpp"

namespace a2ascope::peer_export {

/// The calls that one of the peer's libraries would record, and where their files go.
struct Series {
    const Summary& summary;
    const CallTable& table;
    OutputFolder& folder;
    bool is_alltoall = false;  ///< Otherwise they are written as MPI_Alltoallv.

    std::string_view name() const { return is_alltoall ? "alltoall" : "alltoallv"; }
    std::string_view title() const { return is_alltoall ? "Alltoall" : "Alltoallv"; }
};

}  // namespace a2ascope::peer_export
