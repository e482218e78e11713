#pragma once

#include <memory>

#include "exchange/table.hpp"
#include "mpi/exchange/arguments.hpp"
#include "schedule/served_by.hpp"

namespace a2ascope::exchange {

struct Outcome {
    ServedBy served_by = ServedBy::library;
    int error = MPI_SUCCESS;

    /// The same on all ranks. The caller then passes the call to the library.
    bool is_declined() const { return served_by == ServedBy::library && error == MPI_SUCCESS; }
};

/// Runs all-to-all calls with a2ascope's own algorithms:
///
///     Server server(MPI_COMM_WORLD);
///     if (server.serve(algorithm, {from, n, type, to, n, type, comm}).is_declined()) {
///         MPI_Alltoall(from, n, type, to, n, type, comm);
///     }
///
/// Threads may use it at once on different communicators.
class Server {
public:
    struct Settings {
        Table table;  ///< For `auto`.
        /// Whether `auto` sets a communicator up at its first call, and not only once it has proved to be in use.
        bool eager = false;
    };

    /// Collective over `everyone`, who all give the same settings. Communicators with other members are not served.
    explicit Server(MPI_Comm everyone) : Server(everyone, {}) {}
    Server(MPI_Comm everyone, Settings settings);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Collective, and before MPI ends.
    ~Server();

    /// Collective over the call's communicator, whose ranks all name the same algorithm; it may change from call to
    /// call. An error has been through the communicator's error handler.
    Outcome serve(const Algorithm& algorithm, const Arguments& arguments);

private:
    class Communicators;
    std::shared_ptr<Communicators> communicators_;
};

}  // namespace a2ascope::exchange
