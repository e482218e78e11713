#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace a2ascope {

/// Writes one JSON object as it goes, so that a million items never exist as a tree. The members of that object, and
/// the objects in its lists, each get a line.
class JsonWriter {
public:
    explicit JsonWriter(std::ostream& out) : out_(out) {}

    /// Names the next value. `name` is written as it is, so must need no escapes.
    JsonWriter& key(std::string_view name);

    /// Any bytes: those that are not UTF-8 become U+FFFD.
    void value(std::string_view text);
    void value(double number);
    template <std::unsigned_integral T>
    void value(T number) {
        if constexpr (std::same_as<T, bool>) {
            literal(number ? "true" : "false");
        } else {
            integer(number);
        }
    }

    void null() { literal("null"); }

    template <class T>
    void member(std::string_view name, const T& content) {
        key(name).value(content);
    }
    /// null unless `is_known`.
    template <class T>
    void member_if(bool is_known, std::string_view name, const T& content) {
        key(name);
        is_known ? value(content) : null();
    }
    /// `write_members()` fills it.
    template <class WriteMembers>
    void object(WriteMembers&& write_members) {
        open('{');
        write_members();
        close('}');
    }
    /// `write_items()` fills it.
    template <class WriteItems>
    void array(WriteItems&& write_items) {
        open('[');
        write_items();
        close(']');
    }
    template <class Values>
    void values(const Values& items) {
        array([&] {
            for (const auto& item : items) value(item);
        });
    }
    /// An array of an object for each of `items`, which `write_members(item)` fills.
    template <class Items, class WriteMembers>
    void objects(const Items& items, WriteMembers&& write_members) {
        array([&] {
            for (const auto& item : items) object([&] { write_members(item); });
        });
    }

private:
    void open(char bracket);
    void close(char bracket);
    void integer(std::uint64_t number);
    void literal(std::string_view text);
    void separate(bool on_new_line = false);

    std::ostream& out_;
    std::string buffer_;
    std::size_t depth_ = 0;
    bool needs_comma_ = false;
    bool after_key_ = false;
};

}  // namespace a2ascope
