#include "view/offline.hpp"

#include <fmt/core.h>

#include <future>
#include <sstream>

#include "present/quantities.hpp"
#include "view/document.hpp"
#include "view/topics.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t left_out_bytes = 2048;  // Kept free for saying what is missing.
constexpr int sharing_rounds = 2;
constexpr std::uint64_t no_limit_bytes = std::uint64_t{1} << 40;

std::string left_out_view(const std::vector<std::string>& sentences) {
    std::ostringstream text;
    JsonWriter json(text);
    json.object([&] { json.key("sentences").values(sentences); });
    return text.str();
}

}  // namespace

OfflinePage offline_page(Views& views, std::uint64_t max_bytes, const OnProgress& on_progress) {
    // The two slowest parts are made while the maps are.
    [[maybe_unused]] const auto calls = std::async([&] { views.calls(); });
    [[maybe_unused]] const auto placement = std::async([&] { views.placement(); });
    Archive archive;
    Allowance first(views, archive, no_limit_bytes);
    add_first_screens(views, first);
    first.finish();
    const std::uint64_t fixed_bytes = page_document("\n").size() + left_out_bytes;
    if (fixed_bytes + archive.text().size() > max_bytes) {
        throw Error(fmt::format("the smallest page of this profile takes {}, which is more than --max-size allows",
                                format_bytes(fixed_bytes + archive.text().size())));
    }

    // Each topic gets an equal share of what is left. Those that it did not suffice for then share the rest.
    const std::uint64_t limit_bytes = max_bytes - fixed_bytes;
    std::vector<Topic> topics = further_topics();
    OfflinePage page;
    for (int round = 0; round < sharing_rounds; ++round) {
        page.left_out.clear();
        std::vector<Topic> unfinished;
        std::size_t waiting = topics.size();
        for (const Topic& topic : topics) {
            on_progress((round + 1 - ratio(waiting, topics.size())) / sharing_rounds);
            const std::uint64_t used = archive.text().size();
            Allowance allowance(views, archive, used + (limit_bytes - used) / waiting--);
            topic.add(views, allowance);
            const std::uint64_t kept = allowance.finish();
            if (!allowance.is_spent()) continue;
            unfinished.push_back(topic);
            page.left_out.push_back(topic.describe_cut(views.summary(), kept));
        }
        topics = std::move(unfinished);
    }
    Archive preface;  // The page reads its chunks' indexes in order, and wants this at once.
    preface.add("left_out", left_out_view(page.left_out));
    preface.seal(no_limit_bytes);
    page.html = page_document(preface.text() + archive.text());
    return page;
}

OfflinePage offline_guide(const Machine& machine, std::uint64_t max_bytes) {
    GuideViews views(nullptr, machine);
    Archive archive;
    archive.add("run", views.answer({"run"}));
    for (const Query& query : views.offline_queries()) {
        archive.add(query.key(), views.answer(query));
        if (archive.pending_bytes() >= chunk_bytes) archive.seal(no_limit_bytes);
    }
    archive.seal(no_limit_bytes);
    OfflinePage page{page_document(archive.text()), {}};
    if (page.html.size() > max_bytes) {
        throw Error(
            fmt::format("the guide takes {}, which is more than --max-size allows", format_bytes(page.html.size())));
    }
    return page;
}

}  // namespace a2ascope
