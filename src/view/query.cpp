#include "view/query.hpp"

#include <fmt/core.h>

#include <charconv>

#include "model/error.hpp"

namespace a2ascope {

std::string_view Query::text(std::string_view parameter) const {
    const auto found = parameters.find(parameter);
    return found == parameters.end() ? std::string_view() : found->second;
}

std::uint32_t Query::number(std::string_view parameter) const {
    const std::string_view digits = text(parameter);
    if (digits.empty()) return 0;
    std::uint32_t value = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (failure != std::errc() || end != digits.data() + digits.size()) {
        throw Error(fmt::format("'{}' is no valid value for '{}'", digits, parameter));
    }
    return value;
}

Query Query::with(std::string_view parameter, std::string_view value) const {
    Query query = *this;
    query.parameters.erase(std::string(parameter));
    if (!value.empty()) query.parameters.emplace(parameter, value);
    return query;
}

Query Query::with(std::string_view parameter, std::uint64_t value) const {
    return with(parameter, value == 0 ? std::string() : std::to_string(value));
}

std::string Query::key() const {
    std::string key = name;
    for (const auto& [parameter, value] : parameters) {
        key.append(1, key.size() == name.size() ? '?' : '&').append(parameter).append(1, '=').append(value);
    }
    return key;
}

}  // namespace a2ascope
