#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "view/query.hpp"

namespace a2ascope {

struct PageAddress {
    std::uint16_t port = 0;
    std::string url;  ///< Holds the token, without which nothing is served.
};

/// Gives a view as JSON, or throws `Error`. Several threads call it at once.
using AnswerQuery = std::function<std::string(const Query&)>;

/// Serves the page and its views on loopback until the process ends. Port 0 is any free one. Throws `Error` if it
/// cannot listen.
void serve_page(const AnswerQuery& answer, std::uint16_t port,
                const std::function<void(const PageAddress&)>& on_listening);

}  // namespace a2ascope
