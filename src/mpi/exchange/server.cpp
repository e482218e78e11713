#include "mpi/exchange/server.hpp"

#include "mpi/exchange/devices.hpp"
#include "mpi/exchange/failure.hpp"
#include "mpi/exchange/service.hpp"

namespace a2ascope::exchange {

/// Keeps each communicator's state in an attribute, which MPI deletes with it, perhaps after the server has gone.
class Server::Communicators : public std::enable_shared_from_this<Communicators> {
public:
    Communicators(MPI_Comm everyone, Settings settings) : channel_(everyone), settings_(std::move(settings)) {
        const auto forget = [](MPI_Comm comm, int /*key*/, void* value, void* /*unused*/) {
            const std::unique_ptr<State> state(static_cast<State*>(value));
            state->owner->cache_.remove(comm);
            return MPI_SUCCESS;
        };
        PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &key_, nullptr);
    }

    void close() {
        PMPI_Comm_free_keyval(&key_);
        channel_.close();
    }

    [[gnu::always_inline]] ServedBy serve(const Algorithm& algorithm, const Arguments& arguments) {
        State* const* cached = cache_.find(arguments.comm);
        State* const state = cached != nullptr ? *cached : find(arguments.comm);
        if (state == nullptr) return ServedBy::library;
        if (!state->service && !set_up(*state, algorithm, arguments.comm)) return ServedBy::library;
        Peers& peers = state->service->peers();
        if (!peers.reachable()) return ServedBy::library;
        const Call call(arguments, peers, datatypes_, may_have_devices_);
        return call.is_invalid() ? ServedBy::library : state->service->serve(algorithm, call);
    }

private:
    struct State {
        std::shared_ptr<Communicators> owner;
        std::uint64_t calls = 0;
        std::unique_ptr<Service> service = nullptr;
    };

    [[gnu::noinline]] State* find(MPI_Comm comm) {
        State* state = nullptr;
        int found = 0;
        if (comm == MPI_COMM_NULL || comm == MPI_Comm{}) return nullptr;
        if (PMPI_Comm_get_attr(comm, key_, &state, &found) != MPI_SUCCESS) return nullptr;
        if (found != 0) return state;
        auto made = std::make_unique<State>(State{shared_from_this()});
        require(PMPI_Comm_set_attr(comm, key_, made.get()));
        cache_.add(comm, made.get());
        return made.release();
    }

    [[gnu::noinline]] bool set_up(State& state, Algorithm algorithm, MPI_Comm comm) {
        if (algorithm.family == Algorithm::Family::automatic && !settings_.eager && comm != MPI_COMM_WORLD) {
            // Setting up takes about as long as these calls, so a short-lived communicator does not pay for it.
            int size = 1;
            PMPI_Comm_size(comm, &size);
            if (++state.calls <= static_cast<std::uint64_t>(std::max(4, 256 / size))) return false;
        }
        state.service = std::make_unique<Service>(channel_, comm, settings_.table);
        return true;
    }

    Channel channel_;
    Settings settings_;
    Datatypes& datatypes_ = Datatypes::instance();
    bool may_have_devices_ = has_device_driver();
    int key_ = MPI_KEYVAL_INVALID;
    HandleCache<MPI_Comm, State*> cache_;
};

Server::Server(MPI_Comm everyone, Settings settings)
    : communicators_(std::make_shared<Communicators>(everyone, std::move(settings))) {}

Server::~Server() {
    communicators_->close();
}

// All of a small call through shared memory becomes one function; what is rare or slow is marked noinline.
[[gnu::flatten]] Outcome Server::serve(const Algorithm& algorithm, const Arguments& arguments) {
    int error = MPI_ERR_NO_MEM;
    try {
        return {communicators_->serve(algorithm, arguments)};
    } catch (const Failure& failure) {
        error = failure.error;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a few bytes for each rank, as the library needs.
    }
    PMPI_Comm_call_errhandler(arguments.comm, error);
    return {ServedBy::library, error};
}

}  // namespace a2ascope::exchange
