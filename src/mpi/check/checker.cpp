// The checker's start, and its checking of collectives.

#include "mpi/check/checker.hpp"

#include <map>
#include <numeric>

#include "capture/clock.hpp"
#include "capture/host.hpp"
#include "check/output_reader.hpp"
#include "model/wording.hpp"
#include "store/stack_codec.hpp"

namespace a2ascope::check {
namespace {

std::string_view name_of(Operation operation) {
    static const auto* const names = [] {
        auto* all = new std::array<std::string, Operation::count>;
        for (std::uint32_t index = 0; index < all->size(); ++index) (*all)[index] = Operation::from_index(index).name();
        return all;
    }();
    return (*names)[operation.index()];
}

std::string name_of(MPI_Comm handle, const Shape& shape) {
    std::array<char, MPI_MAX_OBJECT_NAME> name{};
    int length = 0;
    PMPI_Comm_get_name(handle, name.data(), &length);
    if (length > 0) return name.data();
    if (!shape.is_inter) return "a communicator of " + format_count(shape.peers, "rank");
    return "an intercommunicator of " + format_count(shape.local_size + shape.peers, "rank");
}

/// On a grid, a block sent one way arrives from the other. In a graph, several between two ranks match in order.
std::vector<Link> links_to(const std::vector<int>& neighbors, bool is_cartesian, std::uint32_t turn) {
    std::vector<Link> links;
    std::map<int, std::uint32_t> seen;
    for (const int neighbor : neighbors) {
        const std::uint32_t label = is_cartesian ? static_cast<std::uint32_t>(links.size()) ^ turn : seen[neighbor]++;
        links.push_back({neighbor >= 0 ? static_cast<std::uint32_t>(neighbor) : no_id, label});
    }
    return links;
}

/// Such a call is no part of the communicator's sequence. The library may let any other fault pass.
bool is_surely_refused(const Fault& fault) {
    return fault.kind == FindingKind::negative_count || fault.kind == FindingKind::invalid_root ||
           (fault.kind == FindingKind::invalid_handle && !fault.is_about_freed_handle);
}

bool returns_errors(MPI_Comm handle) {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    if (PMPI_Comm_get_errhandler(handle, &handler) != MPI_SUCCESS) return false;
    const bool is_fatal = handler == MPI_ERRORS_ARE_FATAL;
    PMPI_Errhandler_free(&handler);
    return !is_fatal;
}

/// The job may end as soon as a finding is known, and a launcher then drops what it has not yet read.
Reporter::Outlets with_patient_printing(Reporter::Outlets outlets) {
    outlets.print = [print = std::move(outlets.print)](const std::string& lines) {
        print(lines);
        await_reader(stderr);
    };
    return outlets;
}

}  // namespace

Checker::Checker(const Team& team, MPI_Group world, bool threaded, const Settings& settings,
                 const JournalFolder* folder, Reporter::Outlets outlets)
    : objects(world),
      requests(threaded),
      team_(team),
      rank_(team.rank()),
      threaded_(threaded),
      library_threads_(std::max(thread_count(), settings.threads_before_mpi) - settings.threads_before_mpi),
      sites_lock_(threaded),
      lock_(threaded),
      post_(team),
      weights_(team.broadcast(read_anchor().wall_ns), team.size()),
      rounds_(*this, weights_),
      hang_watch_(*this, rounds_, rank_, team.size(), settings.hang_timeout_ns),
      reporter_(Ledger(post_.ledger_table(), folder), settings.suppressions,
                with_patient_printing(std::move(outlets))) {
    std::vector<Rank> ranks(team.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    world_ = make_channel(0, "MPI_COMM_WORLD", std::move(ranks));
}

std::shared_ptr<Channel> Checker::make_channel(std::uint64_t key, std::string name, std::vector<Rank> ranks) {
    const auto position = static_cast<std::uint32_t>(std::ranges::find(ranks, rank_) - ranks.begin());
    Overlay::Place place = Overlay(ranks, post_.memory().node_of()).place_of(rank_);
    const std::lock_guard lock(lock_);
    if (place.parent != no_id) post_.connect(place.parent);
    for (const Rank child : place.children) post_.connect(child);
    return std::make_shared<Channel>(Channel{key, std::move(name), std::move(ranks), position, std::move(place)});
}

void Checker::open_channel(MPI_Comm handle, CheckedCommunicator& comm) {
    const Group group = comm.members->group();
    comm.own_handle = handle;
    comm.channel = handle == MPI_COMM_WORLD ? world_ : make_channel(comm.key, name_of(handle, comm.shape), group.ranks);
    comm.first_local = comm.channel->position - static_cast<std::uint32_t>(comm.shape.rank);
    comm.first_peer = comm.first_local == 0 ? group.first_side : 0;
    comm.destinations = links_to(comm.neighbors.destinations, comm.neighbors.is_cartesian, 0);
    comm.sources = links_to(comm.neighbors.sources, comm.neighbors.is_cartesian, 1);
    const auto is_near = [&](Rank rank) { return rank == no_id || post_.memory().slot_of(rank) != no_id; };
    comm.is_within_node =
        is_near(comm.channel->place.parent) && std::ranges::all_of(comm.channel->place.children, is_near);
}

void Checker::refresh_name(CheckedCommunicator& comm) {
    std::array<char, MPI_MAX_OBJECT_NAME> name;
    int length = 0;
    PMPI_Comm_get_name(comm.own_handle, name.data(), &length);
    if (length > 0) comm.channel->name = name.data();
}

CheckedCommunicator* Checker::find_for_collective(const Context& context, std::string_view function, MPI_Comm handle) {
    CheckedCommunicator* comm = objects.communicator(handle);
    if (comm == nullptr) [[unlikely]] {
        const bool is_freed = !is_null(handle, MPI_COMM_NULL);
        const char* text = is_freed ? "passes a communicator that it has freed" : "passes a null communicator";
        report_fault(context, function, handle, nullptr, {FindingKind::invalid_handle, text, is_freed});
    } else if (!comm->channel && comm->is_checkable()) [[unlikely]] {
        open_channel(handle, *comm);
    }
    if (comm != nullptr && comm->channel) {
        const std::lock_guard lock(lock_);
        refresh_name(*comm);
    }
    return comm;
}

CheckedCommunicator* Checker::prepare(const Context& context, MPI_Comm handle, const Arguments& arguments, Call& call) {
    call.name = name_of(arguments.operation);
    CheckedCommunicator* comm = find_for_collective(context, call.name, handle);
    if (comm == nullptr) return nullptr;
    const std::optional<Fault> fault = read_arguments(arguments, *comm, objects, call);
    comm->had_fault = fault.has_value();
    if (fault) [[unlikely]] {
        report_fault(context, call.name, handle, comm, *fault);
        if (is_surely_refused(*fault)) return nullptr;
        if (is_refused(fault->kind)) {
            Call exempt;
            exempt.name = call.name;
            exempt.terms.function = call.terms.function;
            exempt.is_exempt = true;
            call = exempt;
        }
    }
    return comm->channel ? comm : nullptr;
}

CheckedCommunicator* Checker::prepare(const Context& context, MPI_Comm handle, Call& call) {
    call.name = context.function();
    call.terms.function = static_cast<std::uint16_t>(Operation::count + context.entry / 2);
    CheckedCommunicator* comm = find_for_collective(context, call.name, handle);
    return comm != nullptr && comm->channel ? comm : nullptr;
}

[[gnu::cold]] void Checker::report_fault(const Context& context, std::string_view function, MPI_Comm handle,
                                         const CheckedCommunicator* comm, const Fault& fault) {
    // A program that handles errors gets the library's. A freed handle may crash the library instead.
    const bool is_handled = is_refused(fault.kind) && !fault.is_about_freed_handle &&
                            returns_errors(comm != nullptr ? handle : MPI_COMM_WORLD);
    const std::string call = describe_call(function, comm != nullptr ? name_of(handle, comm->shape) : "");
    Problem problem{{fault.kind,
                     call + ": " + format_ranks({&rank_, 1}) + ' ' + fault.text,
                     {{{rank_}, call, decode_stack(stack_of(site_of(context.caller)))}}},
                    !is_handled && fault.kind != FindingKind::invalid_reduction};
    const std::lock_guard lock(lock_);
    report(std::move(problem));
}

void Checker::start(CheckedCommunicator& comm, Round& round, std::uint64_t hash) {
    const Record own = weights_.record_of(round.call, comm.channel->position);
    send_record(comm, round, own);
    if (hash == 0 || comm.had_fault) return;
    if (!comm.passed) comm.passed = std::make_unique<decltype(comm.passed)::element_type>();
    (*comm.passed)[hash % comm.passed->size()] = {hash, own, round.call.name};
}

bool Checker::start_again(CheckedCommunicator& comm, std::uint64_t hash, Round& round) {
    if (!comm.passed) return false;
    const CheckedCommunicator::Passed& passed = (*comm.passed)[hash % comm.passed->size()];
    if (passed.hash != hash) return false;
    round.call.name = passed.name;
    send_record(comm, round, passed.record);
    return true;
}

void Checker::send_record(CheckedCommunicator& comm, Round& round, const Record& own) {
    round.id = comm.channel->next_round();
    round.channel = comm.channel.get();
    const std::lock_guard lock(lock_);
    rounds_.start(round, own);
}

std::uint64_t Checker::start_kept(const std::shared_ptr<Channel>& channel, const Call& call, Site site,
                                  std::uint64_t id) {
    if (id == 0) id = channel->next_round();
    auto round = std::make_unique<KeptRound>(id, channel, call, site);
    const std::lock_guard lock(lock_);
    rounds_.start(std::move(round));
    take_packets();
    return id;
}

Site Checker::site_of(Caller caller) {
    if (python_) caller.script = python_->current();
    const std::lock_guard lock(sites_lock_);
    return sites_.identify(caller);
}

std::string Checker::stack_of(Site site) {
    const std::lock_guard lock(sites_lock_);
    return sites_.stack_of(site);
}

}  // namespace a2ascope::check
