#pragma once

#include <unistd.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "capture/python_stacks.hpp"
#include "check/grace.hpp"
#include "check/hang_watch.hpp"
#include "check/reporter.hpp"
#include "check/sites.hpp"
#include "mpi/check/arguments.hpp"
#include "mpi/check/post.hpp"
#include "mpi/check/request_book.hpp"
#include "mpi/check/settings.hpp"
#include "mpi/common/caller_filter.hpp"
#include "mpi/common/library.hpp"
#include "mpi/common/optional_lock.hpp"

namespace a2ascope::check {

class Checker;

/// Null unless all ranks are checking. A checker is never destroyed: MPI calls its attributes' callbacks to the end.
inline std::atomic<Checker*> current_checker{nullptr};

/// An intercepted call.
struct Context {
    Context(Entry its_entry, Caller its_caller, bool is_outermost);

    std::string_view function() const { return entry_names[entry & ~std::size_t{1}]; }

    Entry entry;
    Caller caller;
    Checker* checker = current_checker.load(std::memory_order_acquire);
    bool is_from_library = false;
    bool is_own = false;  ///< It is the application's, is not inside another, and there is a checker.
};

/// Why a call still waits.
struct Blame {
    std::vector<Purpose> any_of;           ///< Empty if that is not known.
    std::vector<Transfer> transfers = {};  ///< Those of its own that have no request in the book.
};

/// One rank's checker.
class Checker final : private Surroundings {
public:
    /// Collective.
    Checker(const Team& team, MPI_Group world, bool threaded, const Settings& settings, const JournalFolder* folder,
            Reporter::Outlets outlets);

    /// Checks the arguments. Returns the communicator, and fills in `call`, if the ranks are to compare it.
    CheckedCommunicator* prepare(const Context& context, MPI_Comm handle, const Arguments& arguments, Call& call);
    /// Likewise, for a function that makes a communicator.
    CheckedCommunicator* prepare(const Context& context, MPI_Comm handle, Call& call);

    /// For a blocking call: `start` sends this rank's record, and `await` returns when all ranks' have added up.
    void start(CheckedCommunicator& comm, Round& round, std::uint64_t hash = 0);
    /// In place of `prepare` and `start`, if a call with this hash has passed. `await` then needs its arguments.
    bool start_again(CheckedCommunicator& comm, std::uint64_t hash, Round& round);
    void await(const Context& context, CheckedCommunicator& comm, Round& round, const Arguments* unread);
    /// For any other call, which goes ahead at once. Returns the round's id.
    std::uint64_t start_kept(const std::shared_ptr<Channel>& channel, const Call& call, Site site,
                             std::uint64_t id = 0);

    bool has_kept_rounds() const { return kept_rounds_.load(std::memory_order_relaxed) != 0; }
    /// Takes in what other ranks have sent.
    void poll();
    /// Whether the requests should not count as complete yet, since a collective among them is still being checked.
    bool holds(std::span<const MPI_Request> handles, bool needs_all);

    /// Calls `attempt` until it returns true, serving the other ranks meanwhile and watching for a deadlock.
    template <class Attempt, class Explain>
    void wait(const Context& context, Attempt&& attempt, Explain&& explain) {
        Patience patience;
        while (!attempt()) {
            if (has_kept_rounds()) poll();
            if (++patience.attempts > eager_attempts) linger(context, patience, explain);
        }
    }

    Birth birth(const Context& context) { return {site_of(context.caller), context.function()}; }
    /// Notes where the application ends MPI, which calls `finish` from deep inside.
    void note_ending(const Context& context) { ending_ = birth(context); }
    /// Collective.
    void finish();
    /// For an ending without `finish`: whether this process must not end with a status of 0.
    bool owes_failure() const { return ::getpid() == process_ && reporter_.job_has_errors(); }

    CallerFilter callers;
    Objects objects;
    RequestBook requests;

private:
    static constexpr std::uint64_t eager_attempts = 64;
    struct Patience {
        std::uint64_t attempts = 0;
        std::uint64_t since_ns = 0;
        std::uint64_t serial = 0;
        Site site = no_site;
        std::string_view function = {};
    };

    void send(Rank to, const Packet& packet) override { post_.send(to, packet); }
    void send(Rank to, std::string letter) override { post_.send(to, std::move(letter)); }
    std::string stack_of(Site site) override;
    void report(Problem problem) override { report_all({&problem, 1}); }
    void report_all(std::span<const Problem> problems);
    void report_fault(const Context& context, std::string_view function, MPI_Comm handle,
                      const CheckedCommunicator* comm, const Fault& fault);

    CheckedCommunicator* find_for_collective(const Context& context, std::string_view function, MPI_Comm handle);
    void send_record(CheckedCommunicator& comm, Round& round, const Record& own);
    void open_channel(MPI_Comm handle, CheckedCommunicator& comm);
    std::shared_ptr<Channel> make_channel(std::uint64_t key, std::string name, std::vector<Rank> ranks);
    Site site_of(Caller caller);
    /// These four need the lock.
    static void refresh_name(CheckedCommunicator& comm);
    void take_packets();
    void take_messages();
    Wait describe_wait(const Patience& patience, const Blame& blame);
    void linger(const Context& context, Patience& patience, const std::function<Blame()>& explain);
    void await_at_end(std::uint64_t id);
    std::vector<Problem> leftovers();

    const Team& team_;
    Rank rank_;
    pid_t process_ = ::getpid();
    bool threaded_;
    std::size_t library_threads_;
    std::unique_ptr<PythonStacks> python_ = PythonStacks::attach();
    OptionalLock sites_lock_;
    Sites sites_;

    OptionalLock lock_;  // For all below. No MPI call under it can come back here.
    Post post_;
    Weights weights_;
    Rounds rounds_;
    HangWatch hang_watch_;
    Reporter reporter_;
    std::shared_ptr<Channel> world_;
    std::atomic<std::size_t> kept_rounds_{0};
    std::array<Grace, 2> graces_;  // The second is for a call that is known to be wrong, or one of very many.
    std::uint64_t waits_ = 0;
    Birth ending_;
};

inline Context::Context(Entry its_entry, Caller its_caller, bool is_outermost) : entry(its_entry), caller(its_caller) {
    if (checker == nullptr) return;
    is_from_library = !checker->callers.is_application(caller.return_address);
    is_own = is_outermost && !is_from_library;
}

}  // namespace a2ascope::check
