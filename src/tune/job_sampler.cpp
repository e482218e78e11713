#include "tune/job_sampler.hpp"

#include <deque>

#include "measure/machine.hpp"
#include "measure/together.hpp"

namespace a2ascope::tune {
namespace {

enum class Order : std::uint8_t { visit, table, dismissal };

/// Bruck's algorithm and a2ascope's keep copies of the blocks.
constexpr std::uint64_t memory_per_buffer_byte = 3;

ByteWriter start_order(Order order) {
    ByteWriter out;
    out.number(static_cast<std::uint64_t>(order));
    return out;
}

/// Takes its data, and the check of what arrives, from `step`.
class ContenderCandidate final : public Candidate {
public:
    ContenderCandidate(Library& library, Method method, Contender contender, StepCandidate& step, Workspace& workspace,
                       std::uint64_t batch_calls)
        : library_(library),
          method_(method),
          contender_(std::move(contender)),
          step_(step),
          workspace_(workspace),
          batch_calls_(batch_calls) {}

    void connect(Controls& controls) {
        if (workspace_.members.empty()) return;
        const bool is_forced = contender_.number != 0;
        library_.force(method_, contender_);
        caller_ = controls.make_caller(method_, workspace_.members,
                                       is_forced ? operation_name(method_) + contender_.name : "", contender_.own);
        library_.release(method_);
    }

    void prepare() override {
        step_.prepare();
        library_.force(method_, contender_);
    }
    void run() override {
        for (std::uint64_t call = 0; caller_ && call < batch_calls_; ++call) {
            if (!caller_->call(workspace_.sent, workspace_.received)) has_declined_ = true;
        }
    }
    void check() override {
        library_.release(method_);
        step_.check();
    }

    /// `auto` may leave calls to the library as it likes.
    bool has_declined() const { return has_declined_ && contender_.own != Algorithm{}; }

private:
    Library& library_;
    Method method_;
    Contender contender_;
    StepCandidate& step_;
    Workspace& workspace_;
    std::uint64_t batch_calls_;
    std::unique_ptr<Caller> caller_;  // Null on an idle rank.
    bool has_declined_ = false;
};

Contender read_contender(ByteReader& in) {
    Contender contender{std::string(in.text()), in.number_as<int>(), in.number_as<int>()};
    if (in.number() != 0) contender.own = parse_algorithm(contender.name);
    return contender;
}

}  // namespace

std::vector<std::vector<std::uint64_t>> JobSampler::sample(const Visit& visit) {
    ByteWriter out = start_order(Order::visit);
    const auto left_us = static_cast<std::uint64_t>(std::clamp(1e6 * (visit.until_s - elapsed_s()), 1.0, 1e15));
    for (const std::uint64_t number : {std::uint64_t{visit.point.id}, static_cast<std::uint64_t>(visit.series.method),
                                       visit.rounds, visit.batch_calls, std::uint64_t{visit.warms_up}, left_us}) {
        out.number(number);
    }
    for (const Contender& contender : visit.contenders) {
        out.text(contender.name);
        for (const int number : {contender.number, contender.radix, contender.own ? 1 : 0})
            out.number(static_cast<std::uint64_t>(number));
    }
    const std::string order = world_.broadcast(std::string(out.view()));
    ByteReader in(order);
    in.number();
    std::vector<std::vector<std::uint64_t>> times_ns = carry_out(in, &visit.point.step);
    times_ns.resize(visit.contenders.size());
    return times_ns;
}

void JobSampler::use_table(const exchange::Table& table) {
    ByteWriter out = start_order(Order::table);
    out.text(exchange::format_table(table));
    world_.broadcast(std::string(out.view()));
    controls_.use_table(table);
}

void JobSampler::dismiss() {
    world_.broadcast(std::string(start_order(Order::dismissal).view()));
}

void JobSampler::serve() {
    for (;;) {
        const std::string order = world_.broadcast({});
        ByteReader in(order);
        switch (static_cast<Order>(in.number())) {
            case Order::visit:
                carry_out(in, nullptr);
                break;
            case Order::table:
                controls_.use_table(exchange::parse_table(in.text(), "the table"));
                break;
            case Order::dismissal:
                return;
        }
    }
}

const RankPart* JobSampler::part_of(std::size_t point, const Step* step) {
    if (const auto known = part_of_point_.find(point); known != part_of_point_.end()) return &parts_[known->second];
    std::vector<std::string> encoded;
    on_first_rank(world_, [&] { encoded = split_step(*step, world_.size()); });
    parts_.push_back(decode_rank_part(world_.scatter(encoded)));

    Workspace larger(parts_);
    std::uint64_t grows = !workspace_ || larger.buffer_bytes() > workspace_->buffer_bytes() ? 1 : 0;
    world_.maximise({&grows, 1});
    if (grows != 0) {
        try {
            require_memory(world_, memory_per_buffer_byte * larger.buffer_bytes());
            together(world_, [&] { larger.allocate(); });
        } catch (const JobError&) {
            ran_short_of_memory_ = true;
            parts_.pop_back();
            return nullptr;
        }
        larger.call = workspace_ ? workspace_->call : 0;
        workspace_ = std::move(larger);
    }
    part_of_point_[point] = parts_.size() - 1;
    return &parts_.back();
}

std::vector<std::vector<std::uint64_t>> JobSampler::carry_out(ByteReader order, const Step* step) {
    const RankPart* part = part_of(order.number(), step);
    if (part == nullptr || !workspace_) return {};
    const auto method = static_cast<Method>(order.number());
    const std::uint64_t rounds = order.number();
    const std::uint64_t batch_calls = order.number();
    EngineOptions options;
    options.warm_up_calls = order.number();
    options.budget = std::chrono::microseconds(order.number());

    StepCandidate data(world_, *part, *workspace_);
    std::deque<ContenderCandidate> candidates;
    std::vector<Trial> trials;
    while (!order.done()) {
        candidates.emplace_back(library_, method, read_contender(order), data, *workspace_, batch_calls)
            .connect(controls_);
        trials.push_back({&candidates.back(), rounds});
    }
    Measurements measurements = measure(world_, trials, options);
    signal_ = measurements.signal;

    std::vector<std::uint64_t> declined(candidates.size());
    std::ranges::transform(candidates, declined.begin(), &ContenderCandidate::has_declined);
    world_.maximise(declined);
    for (std::size_t trial = 0; trial < trials.size(); ++trial) {
        if (declined[trial] != 0) measurements.times_ns[trial].clear();
        for (std::uint64_t& time_ns : measurements.times_ns[trial]) time_ns /= batch_calls;
    }
    return std::move(measurements.times_ns);
}

}  // namespace a2ascope::tune
