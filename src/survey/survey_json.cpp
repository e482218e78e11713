#include "survey/survey_json.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "analysis/text.hpp"
#include "present/json_writer.hpp"
#include "store/file.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t survey_format = 1;
constexpr std::uint64_t largest_survey_bytes = 256 << 20;

// The one list of keys, for writing and for reading. `field.measured` is for amounts that may be null.
template <class Field, class T>
void each_field(Field& field, T& item) {
    using Plain = std::remove_const_t<T>;
    if constexpr (std::same_as<Plain, Spread>) {
        field("samples", item.samples);
        field.measured("p5", item.p5);
        field.measured("median", item.median);
        field.measured("p99", item.p99);
    } else if constexpr (std::same_as<Plain, SurveyPoint>) {
        field("bytes", item.bytes);
        field("calls_per_sample", item.calls_per_sample);
        each_field(field, item.value);
    } else if constexpr (std::same_as<Plain, SurveyCurve>) {
        field("measure", item.measure);
        field("scope", item.scope);
        field("load", item.load);
        field("ranks", item.ranks);
        field("points", item.points);
    } else if constexpr (std::same_as<Plain, LinkFit>) {
        field.measured("latency_ns", item.latency_ns);
        field.measured("bytes_per_s", item.bytes_per_s);
        field.measured("node_bytes_per_s", item.node_bytes_per_s);
    } else if constexpr (std::same_as<Plain, SurveyNode>) {
        field("name", item.name);
        field("ranks", item.ranks);
        field("latency_ns", item.latency_ns);
        field("bytes_per_s", item.bytes_per_s);
    } else if constexpr (std::same_as<Plain, NodeMap>) {
        field.measured("message_bytes", item.message_bytes);
        field("latency_ns", item.latency_ns);
        field("bytes_per_s", item.bytes_per_s);
    } else if constexpr (std::same_as<Plain, SurveyPairing>) {
        field("kind", item.kind);
        field("number", item.number);
        field("pairs", item.pairs);
        field("message_bytes", item.message_bytes);
        field("bytes_per_s", item.bytes_per_s);
        field("slowest_from", item.slowest_from);
        field("slowest_to", item.slowest_to);
        field("slowest_bytes_per_s", item.slowest_bytes_per_s);
    } else if constexpr (std::same_as<Plain, SurveyFinding>) {
        field("kind", item.kind);
        field("measure", item.measure);
        field("from", item.from);
        field("to", item.to);
        field("message", item.message);
    } else if constexpr (std::same_as<Plain, SurveySetting>) {
        field("name", item.name);
        field("value", item.value);
    } else {
        field("name", item.name);
        field("date", item.date);
        field("library", item.library);
        field("processor", item.processor);
        field("system", item.system);
        field("settings", item.settings);
        field("ranks", item.ranks);
        field("budget_ns", item.budget_ns);
        field("time_ns", item.time_ns);
        field("complete", item.complete);
        field("findings", item.findings);
        field("notes", item.notes);
        field("within_node", item.within_node);
        field("between_nodes", item.between_nodes);
        field("nodes", item.nodes);
        field("curves", item.curves);
        field("pairings", item.pairings);
        field("map", item.map);
    }
}

template <class T>
concept Scalar = std::unsigned_integral<T> || std::same_as<T, std::string>;

struct FieldWriter {
    JsonWriter& json;

    void operator()(const char* name, const auto& value) {
        json.key(name);
        put(value);
    }
    void measured(const char* name, std::uint64_t amount) { json.member_if(amount != 0, name, amount); }

    template <class T>
    void put(const T& value) {
        if constexpr (Scalar<T>) {
            json.value(value);
        } else if constexpr (std::same_as<T, std::vector<std::uint64_t>>) {
            json.array([&] {
                std::ranges::for_each(value, [&](std::uint64_t cell) { cell == 0 ? json.null() : json.value(cell); });
            });
        } else if constexpr (std::ranges::range<T>) {
            json.array([&] { std::ranges::for_each(value, [&](const auto& item) { put(item); }); });
        } else {
            json.object([&] { each_field(*this, value); });
        }
    }
};

struct FieldReader {
    const nlohmann::json& object;

    void operator()(const char* name, auto& value) const {
        if (!object.contains(name)) throw Error(fmt::format("\"{}\" is missing", name));
        take(name, object[name], value);
    }
    void measured(const char* name, std::uint64_t& amount) const { (*this)(name, amount); }

    template <class T>
    static void take(const char* name, const nlohmann::json& json, T& value) {
        const auto require = [name](bool holds, const char* wanted) {
            if (!holds) throw Error(fmt::format("\"{}\" must hold {}", name, wanted));
        };
        if constexpr (std::same_as<T, bool>) {
            require(json.is_boolean(), "true or false");
            value = json.get<bool>();
        } else if constexpr (std::same_as<T, std::uint64_t>) {
            const double number = json.is_null() ? 0 : json.is_number() ? json.get<double>() : -1;
            require(number >= 0 && number < 1e19, "amounts that are not below 0");
            value = static_cast<std::uint64_t>(number);
        } else if constexpr (std::same_as<T, std::string>) {
            require(json.is_string(), "text");
            value = printable(json.get_ref<const std::string&>());
        } else if constexpr (std::ranges::range<T>) {
            require(json.is_array(), "a list");
            for (const nlohmann::json& item : json) take(name, item, value.emplace_back());
        } else {
            require(json.is_object(), "objects");
            const FieldReader reader{json};
            each_field(reader, value);
        }
    }
};

Survey parse_survey(const std::string& text) {
    const nlohmann::json json = nlohmann::json::parse(text);
    if (!json.contains("survey_format")) throw Error("it has no \"survey_format\"");
    if (json["survey_format"] != survey_format) throw Error("its format is not this version's");
    Survey survey;
    FieldReader::take("", json, survey);
    const std::size_t count = survey.map.latency_ns.size();
    const auto is_square = [count](const NodeMatrix& matrix) {
        return matrix.size() == count &&
               std::ranges::all_of(matrix, [count](const auto& row) { return row.size() == count; });
    };
    if (count > survey.nodes.size() || !is_square(survey.map.latency_ns) || !is_square(survey.map.bytes_per_s)) {
        throw Error("its \"map\" is not a square of its nodes");
    }
    return survey;
}

}  // namespace

std::string json_survey(const Survey& survey) {
    std::ostringstream text;
    JsonWriter json(text);
    FieldWriter writer{json};
    json.object([&] {
        json.member("survey_format", survey_format);
        each_field(writer, survey);
    });
    return text.str();
}

Survey read_survey(const std::filesystem::path& path) {
    std::error_code missing;
    const File file(std::filesystem::is_directory(path, missing) ? path / survey_json_name : path,
                    O_RDONLY | O_NONBLOCK);
    const auto refusal = [&](std::string_view reason) {
        return Error(fmt::format("{} is not a survey: {}", printable(file.path().string()), printable(reason)));
    };
    if (file.size() > largest_survey_bytes) throw refusal("it is larger than 256 MiB");
    std::string text(file.size(), '\0');
    text.resize(file.read_at(0, text));
    try {
        return parse_survey(text);
    } catch (const nlohmann::json::parse_error& error) {
        throw refusal(error.byte > text.size() ? "it is cut short"
                                               : fmt::format("it is not JSON from byte {}", error.byte));
    } catch (const nlohmann::json::out_of_range&) {
        throw refusal("a number in it is too large");
    } catch (const Error& error) {
        throw refusal(error.what());
    }
}

}  // namespace a2ascope
