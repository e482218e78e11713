#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace a2ascope {

/// Names a *view*: one JSON object that the page draws. web/src/data/views.ts lists them.
struct Query {
    std::string name;
    std::map<std::string, std::string, std::less<>> parameters = {};

    /// Empty if it is not given.
    std::string_view text(std::string_view parameter) const;
    /// 0 if it is not given. Throws `Error` if it is no number.
    std::uint32_t number(std::string_view parameter) const;

    /// A copy with one more parameter. 0 and empty text mean the same as none, and so remove it.
    Query with(std::string_view parameter, std::string_view value) const;
    Query with(std::string_view parameter, std::uint64_t value) const;
    Query renamed(std::string other_name) const { return {std::move(other_name), parameters}; }

    /// "name?a=1&b=2", the parameters in alphabetical order.
    std::string key() const;
};

/// The items on the query's `page`, which counts from 0.
template <class Item>
std::span<Item> page_of(std::span<Item> items, const Query& query, std::size_t per_page) {
    const std::size_t first = std::min(items.size(), query.number("page") * per_page);
    return items.subspan(first, std::min(items.size() - first, per_page));
}

}  // namespace a2ascope
