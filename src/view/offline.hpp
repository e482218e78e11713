#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/on_progress.hpp"
#include "view/views.hpp"

namespace a2ascope {

struct OfflinePage {
    std::string html;
    std::vector<std::string> left_out;  ///< Sentences, which the page shows too.
};

/// The page with as many views in it as fit `max_bytes`, the most useful first. Throws `Error` if the least do not.
OfflinePage offline_page(Views& views, std::uint64_t max_bytes, const OnProgress& on_progress = ignore_progress);

/// The page with the Algorithms tab alone. Throws `Error` if it exceeds `max_bytes`.
OfflinePage offline_guide(const Machine& machine, std::uint64_t max_bytes);

}  // namespace a2ascope
