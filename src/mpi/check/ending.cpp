// How a checked job ends: at an error, or at MPI_Finalize.

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>

#include "check/output_reader.hpp"
#include "model/wording.hpp"
#include "mpi/check/checker.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope::check {
namespace {

using namespace std::chrono_literals;

constexpr auto time_to_pass_output_on = 50ms;  // For the launcher, once it has read it.
constexpr auto time_for_other_rank_to_stop = 5s;
constexpr auto time_for_other_hosts_to_exit = 500ms;
constexpr auto time_for_own_host_to_exit = 20ms;

[[noreturn]] void abort_job(MPI_Comm comm, std::chrono::milliseconds delay) {
    std::fflush(nullptr);
    await_reader(stderr);
    std::this_thread::sleep_for(delay);
    LIBRARY(PMPI_Abort)(comm, EXIT_FAILURE);
    ::_exit(EXIT_FAILURE);
}

/// Turns an exit status of 0 into 1. A launcher ends all ranks as soon as one fails, so this waits for the others.
void fail_at_exit(const NodeMemory& memory) {
    struct Failure {
        const NodeMemory& memory;
        pid_t process;
    };
    const auto at_exit = [](int status, void* data) {
        const auto& [node, process] = *static_cast<Failure*>(data);
        if (status != 0 || ::getpid() != process) return;
        std::fflush(nullptr);
        const auto deadline = std::chrono::steady_clock::now() + 1h;
        while (!node.is_deserted() && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(2ms);
        std::this_thread::sleep_for(node.slot_count() < node.node_of().size() ? time_for_other_hosts_to_exit
                                                                              : time_for_own_host_to_exit);
        std::exit(EXIT_FAILURE);  // The C library goes on with the remaining handlers.
    };
    ::on_exit(at_exit, new Failure{memory, ::getpid()});
}

/// Does the same for a rank that never ends MPI. It runs after the application's exit handlers, which still might.
[[gnu::destructor]] void fail_without_finalize() {
    const Checker* checker = current_checker.load();
    if (checker == nullptr || !checker->owes_failure()) return;
    const auto at_exit = [](int status, void*) {
        if (status == 0) abort_job(MPI_COMM_WORLD, 0s);  // MPICH's launcher often loses a plain status here.
    };
    ::on_exit(at_exit, nullptr);
}

}  // namespace

void Checker::report_all(std::span<const Problem> problems) {
    const Reporter::Verdict verdict = reporter_.report(problems);
    if (verdict == Reporter::Verdict::goes_on) return;
    if (verdict == Reporter::Verdict::stops)
        std::fputs("a2ascope: stopping the job, which would hang or corrupt data\n", stderr);
    abort_job(team_.comm(), verdict == Reporter::Verdict::stops ? time_to_pass_output_on : time_for_other_rank_to_stop);
}

void Checker::await_at_end(std::uint64_t id) {
    const auto is_done = [&] {
        poll();
        return rounds_.find(id) == nullptr;
    };
    wait(Context(entry_MPI_Finalize, {}, false), is_done, [&] { return Blame{{{Purpose::Kind::collective, {}, id}}}; });
}

std::vector<Problem> Checker::leftovers() {
    std::vector<Problem> problems;
    const auto add = [&](FindingKind kind, const std::vector<Birth>& births, std::string_view verb,
                         std::string_view noun) {
        std::map<std::pair<Site, std::string_view>, std::uint64_t> counts;
        for (const Birth& birth : births) ++counts[{birth.site, birth.function}];
        for (const auto& [birth, count] : counts) {
            const std::string function(birth.second);
            const std::string message =
                format_ranks({&rank_, 1}).append(verb) + format_count(count, noun) + " from " + function;
            problems.push_back({{kind, message, {{{rank_}, function, decode_stack(stack_of(birth.first))}}, count}});
        }
    };
    add(FindingKind::incomplete_request, requests.incomplete(), " never completes ", "request");
    add(FindingKind::leaked_communicator, objects.handles(HandleKind::communicator).leaks(), " never frees ",
        "communicator");
    add(FindingKind::leaked_group, objects.handles(HandleKind::group).leaks(), " never frees ", "group");
    add(FindingKind::leaked_datatype, objects.handles(HandleKind::datatype).leaks(), " never frees ", "datatype");
    add(FindingKind::leaked_operation, objects.handles(HandleKind::operation).leaks(), " never frees ", "operation");
    return problems;
}

void Checker::finish() {
    if (ending_.site == no_site) ending_ = {site_of(current_caller()), "MPI_Finalize"};
    // A rank that has left its last round passes nothing on, so that one comes after all others.
    while (const std::uint64_t id = rounds_.any_kept()) await_at_end(id);
    Call call;
    call.name = ending_.function;
    call.terms.function = static_cast<std::uint16_t>(Operation::count + entry_MPI_Finalize / 2);
    await_at_end(start_kept(world_, call, ending_.site));

    report_all(leftovers());
    reporter_.finish();
    if (std::getenv("A2ASCOPE_CHECK_TRAFFIC") != nullptr) {
        const auto [memory_packets, mpi_messages, bytes] = post_.traffic();
        std::fprintf(stderr, "a2ascope: rank %u sent %lu packets through memory, %lu messages through MPI, %lu bytes\n",
                     rank_, memory_packets, mpi_messages, bytes);
    }
    post_.close();
    if (team_.sum(reporter_.has_errors() ? 1 : 0) != 0 && rank_ == 0) fail_at_exit(post_.memory());
}

}  // namespace a2ascope::check
