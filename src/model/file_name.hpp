#pragma once

#include <string_view>

namespace a2ascope {

constexpr std::string_view without_folder(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

}  // namespace a2ascope
