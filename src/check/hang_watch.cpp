#include "check/hang_watch.hpp"

#include <algorithm>

#include "model/wording.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope::check {
namespace {

// Between two searches, and before a rank that does not answer counts as busy.
constexpr std::uint64_t shortest_interval_ns = 100'000'000;
constexpr std::uint64_t longest_interval_ns = 1'000'000'000;

}  // namespace

HangWatch::HangWatch(Surroundings& surroundings, Rounds& rounds, Rank rank, std::uint32_t rank_count,
                     std::uint64_t timeout_ns)
    : surroundings_(surroundings),
      rounds_(rounds),
      rank_(rank),
      rank_count_(rank_count),
      timeout_ns_(timeout_ns),
      interval_ns_(std::clamp(timeout_ns / 2, shortest_interval_ns, longest_interval_ns)) {}

void HangWatch::receive_question(Rank from, std::string_view bytes) {
    ByteReader in(bytes);
    const Question question{in.number(), in.word()};
    const Round* round = rounds_.find(question.round);
    if (round == nullptr || !round->is_kept) {
        questions_[from] = question;  // Only a waiting call knows.
        return;
    }
    Wait relay;
    relay.relayed_round = round->id;
    if (round->awaited() != no_id) relay.any_of = {{round->awaited(), round->id}};
    answer(from, question, relay);
}

void HangWatch::answer(Rank to, Question question, const Wait& wait) {
    ByteWriter out;
    out.number(static_cast<std::uint64_t>(Letter::answer));
    out.number(question.number);
    encode(wait, out);
    surroundings_.send(to, std::string(out.view()));
}

void HangWatch::receive_answer(std::string_view bytes) {
    ByteReader in(bytes);
    if (in.number() == question_count_ && search_.asked) search_.answer = decode_wait(in);
}

void HangWatch::attend(std::uint64_t serial, std::uint64_t since_ns, std::uint64_t now_ns,
                       const std::function<Wait()>& describe) {
    const std::uint64_t waited_ns = now_ns - since_ns;
    if (!questions_.empty()) {
        const Wait wait = waited_ns >= timeout_ns_ ? describe() : Wait{};
        for (const auto& [from, question] : std::exchange(questions_, {})) {
            // It may have started that round since the question came.
            const Round* round = rounds_.find(question.round);
            answer(from, question, round != nullptr && round->is_kept ? Wait{} : wait);
        }
    }
    if (waited_ns < timeout_ns_) return;
    if (search_.serial != serial) {
        if (now_ns < search_.attended_ns + interval_ns_) return;  // Another thread's.
        search_ = {};
        search_.serial = serial;
    }
    search_.attended_ns = now_ns;
    if (search_.is_over || now_ns < search_.next_start_ns) return;

    if (search_.asked && !search_.answer) {
        if (now_ns >= search_.asked_ns + interval_ns_ && !std::exchange(search_.has_warned, true))
            warn_of_silence(describe(), waited_ns);
        return;
    }
    if (!search_.graph) search_.graph.emplace(rank_, describe(), rank_count_);
    const bool is_stuck = extend_graph(now_ns);
    if (search_.asked) return;

    const std::optional<std::uint64_t> previous = std::exchange(search_.knot, std::nullopt);
    if (is_stuck && search_.graph->is_knot()) search_.knot = search_.graph->fingerprint();
    search_.is_over = previous && previous == search_.knot;
    if (search_.is_over) surroundings_.report(search_.graph->describe());
    search_.graph.reset();
    search_.next_start_ns = now_ns + interval_ns_ + (search_.knot ? 0 : (waited_ns - timeout_ns_) / 8);
}

bool HangWatch::extend_graph(std::uint64_t now_ns) {
    if (const std::optional<Need> asked = std::exchange(search_.asked, std::nullopt)) {
        Wait wait = *std::exchange(search_.answer, std::nullopt);
        const bool takes_over = wait.relayed_round == 0 && spread(asked->rank) > spread(rank_);
        if (wait.any_of.empty() || takes_over) return false;
        search_.graph->add_answer(*asked, std::move(wait));
    }
    search_.asked = search_.graph->next_question();
    if (!search_.asked) return true;
    search_.asked_ns = now_ns;
    ByteWriter out;
    out.number(static_cast<std::uint64_t>(Letter::question));
    out.number(++question_count_);
    out.word(search_.asked->round);
    surroundings_.send(search_.asked->rank, std::string(out.view()));
    return true;
}

void HangWatch::warn_of_silence(const Wait& own, std::uint64_t waited_ns) {
    if (own.any_of.empty()) return;
    const std::uint64_t tenths = waited_ns / 100'000'000;
    const std::string slow = format_ranks({&search_.asked->rank, 1});
    const std::string message = own.call + ": " + format_ranks({&rank_, 1}) + " has waited " +
                                std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + " s, while " + slow +
                                " is busy elsewhere";
    surroundings_.report(
        {{FindingKind::slow_rank, message, {{{rank_}, own.call + " waiting for " + slow, decode_stack(own.stack)}}}});
}

void deliver_letter(Rank from, std::string_view letter, Rounds& rounds, HangWatch& watch) {
    switch (static_cast<Letter>(letter.front())) {
        case Letter::statement:
            return rounds.receive_statement(from, letter.substr(1));
        case Letter::question:
            return watch.receive_question(from, letter.substr(1));
        case Letter::answer:
            return watch.receive_answer(letter.substr(1));
    }
}

}  // namespace a2ascope::check
