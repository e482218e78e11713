#include "mpi/check/arguments.hpp"

#include <algorithm>

#include "mpi/check/predefined.hpp"

namespace a2ascope::check {
namespace {

using enum Collective;

template <class... Choices>
constexpr bool is_one_of(Collective collective, Choices... choices) {
    return ((collective == choices) || ...);
}

/// Reads one call. A step that finds a fault notes it, and the first one stands.
class ArgumentReader {
public:
    ArgumentReader(const Arguments& arguments, CheckedCommunicator& comm, Objects& objects, Call& call)
        : collective_(arguments.operation.collective),
          is_neighborhood_(arguments.operation.is_neighborhood()),
          description_(arguments.description),
          operands_(arguments.operands),
          comm_(comm),
          shape_(comm.shape),
          objects_(objects),
          call_(call) {}

    std::optional<Fault> read() {
        if (is_one_of(collective_, bcast, gather, gatherv, reduce, scatter, scatterv)) read_root();
        if (!fault_) read_in_place();
        if (fault_) return std::move(fault_);
        const bool has_destination =
            !is_neighborhood_ || std::ranges::any_of(comm_.neighbors.destinations, [](int rank) { return rank >= 0; });
        const bool is_block_for_each = collective_ <= neighbor_alltoallw && is_neighborhood_;
        Buffer send = read_buffer(has_destination ? description_.send : Blocks{}, operands_.send, comm_.send_types,
                                  is_block_for_each ? comm_.neighbors.destinations.data() : nullptr);
        Buffer receive = read_buffer(description_.receive, operands_.receive, comm_.receive_types,
                                     is_neighborhood_ ? comm_.neighbors.sources.data() : nullptr);
        if (reduces(collective_) && send.blocks + receive.blocks > 0) read_reduction(send.blocks > 0 ? send : receive);
        if (fault_ && is_refused(fault_->kind)) return std::move(fault_);
        if (comm_.channel) add_flows(send, receive);

        if (sends_in_place_ && reduces(collective_)) receive = with_address(send, receive.address);
        if (sends_in_place_) send.blocks = 0;
        if (receives_in_place_) receive.blocks = 0;
        std::optional<Fault> fault = check_buffers(send, receive);
        return fault ? std::move(fault) : std::move(fault_);
    }

private:
    [[gnu::cold]] void fail(FindingKind kind, std::string_view text) {
        if (!fault_) fault_ = {kind, std::string(text)};
    }
    [[gnu::cold]] void fail_for_freed(const std::string& handle) {
        if (!fault_) fault_ = {FindingKind::invalid_handle, "passes " + handle + " that it has freed", true};
    }

    static Buffer with_address(Buffer buffer, std::int64_t address) {
        buffer.address = address;
        return buffer;
    }

    void read_root() {
        const int root = description_.root;
        const bool is_peer = root >= 0 && static_cast<std::uint32_t>(root) < shape_.peers;
        if (!is_peer && !(shape_.is_inter && (root == MPI_ROOT || root == MPI_PROC_NULL))) {
            return fail(FindingKind::invalid_root, "passes root " + std::to_string(root) + ", and the ranks are 0 to " +
                                                       std::to_string(shape_.peers - 1));
        }
        call_.has_root = true;
        call_.named_root = is_peer ? root : root == MPI_ROOT ? Call::own_root : Call::no_root;
        if (is_peer) call_.root = comm_.first_peer + static_cast<std::uint32_t>(root);
        if (call_.named_root == Call::own_root) call_.root = own_position();
        call_.terms.root_is_on_first_side = (is_peer ? comm_.first_peer : comm_.first_local) == 0;
    }

    std::uint32_t own_position() const { return comm_.first_local + static_cast<std::uint32_t>(shape_.rank); }
    bool is_root() const { return call_.named_root == (shape_.is_inter ? Call::own_root : shape_.rank); }

    void read_in_place() {
        sends_in_place_ = description_.send.peers > 0 && operands_.send.address == MPI_IN_PLACE;
        receives_in_place_ = description_.receive.peers > 0 && operands_.receive.address == MPI_IN_PLACE;
        if (!sends_in_place_ && !receives_in_place_) return;
        const bool is_for_receiving = is_one_of(collective_, scatter, scatterv);
        const bool is_allowed = !shape_.is_inter && !is_neighborhood_ && collective_ != bcast &&
                                (!call_.has_root || is_root()) &&
                                (is_for_receiving ? !sends_in_place_ : !receives_in_place_);
        if (!is_allowed) fail(FindingKind::in_place_mismatch, "passes MPI_IN_PLACE where it is not allowed");
        call_.terms.in_place = is_one_of(collective_, alltoall, alltoallv, alltoallw, allgather, allgatherv, allreduce,
                                         reduce_scatter_block);
    }

    const Datatype* read_type(MPI_Datatype handle) {
        if (const Datatype* type = objects_.datatype(handle)) return type;
        if (is_null(handle, MPI_DATATYPE_NULL)) {
            fail(FindingKind::invalid_handle, "passes a null datatype");
        } else if (objects_.handles(HandleKind::datatype).state(key_of(handle)) == Handles::State::freed) {
            fail_for_freed("a datatype");
        } else {
            fail(FindingKind::uncommitted_datatype, "passes a datatype that it has not committed");
        }
        return &Datatype::empty();
    }

    /// The type of a block without elements does not matter.
    [[gnu::always_inline]] Buffer read_buffer(const Blocks& blocks, const Storage& storage,
                                              std::vector<const Datatype*>& room, const int* neighbors) {
        Buffer buffer{blocks.peers,
                      {{blocks.counts, blocks.count_bytes, blocks.count}, &Datatype::empty()},
                      reinterpret_cast<std::intptr_t>(storage.address),
                      {storage.displacements, storage.displacement_bytes},
                      neighbors};
        if (blocks.peers == 0) return buffer;
        const bool lacks_displacements =
            storage.displacement_bytes != 0 && storage.displacements == nullptr && storage.address != MPI_IN_PLACE;
        if ((blocks.count_bytes != 0 && blocks.counts == nullptr) || lacks_displacements) {
            fail(FindingKind::invalid_handle, "passes a null array of counts or displacements");
            return {};
        }
        Amounts& amounts = buffer.amounts;
        const auto is_used = [&](std::uint32_t block) {
            return amounts.counts[block] > 0 && (neighbors == nullptr || neighbors[block] >= 0);
        };
        if (blocks.types != nullptr) {
            room.resize(blocks.peers);
            for (std::uint32_t block = 0; block < blocks.peers; ++block)
                room[block] = is_used(block) ? read_type(blocks.types[block]) : amounts.type;
            amounts.types = room.data();
            return buffer;
        }
        const std::uint32_t distinct = amounts.is_uniform() && neighbors == nullptr ? 1 : blocks.peers;
        std::uint32_t block = 0;
        while (block < distinct && !is_used(block)) ++block;
        if (block < distinct) amounts.type = read_type(blocks.type);
        return buffer;
    }

    void read_reduction(const Buffer& buffer) {
        MPI_Op handle = operands_.reduction;
        if (is_null(handle, MPI_OP_NULL)) return fail(FindingKind::invalid_handle, "passes a null operation");
        call_.terms.reduction = reduction_of(handle);
        if (call_.terms.reduction == user_reduction &&
            objects_.handles(HandleKind::operation).state(key_of(handle)) == Handles::State::freed) {
            return fail_for_freed("an operation");
        }
        const Reduction& reduction = reductions[call_.terms.reduction];
        const Datatype* type = buffer.amounts.type;
        if (fault_ || call_.terms.reduction == user_reduction || (reduction.type_classes & type->classes) != 0) return;
        const bool is_derived = find_predefined(description_.send.peers > 0 ? description_.send.type
                                                                            : description_.receive.type) == nullptr;
        fail(FindingKind::invalid_reduction,
             std::string("applies ").append(reduction.name) + " to " +
                 (is_derived && type->classes == type_class::none ? "a derived datatype of " : "") +
                 describe({type->signature, 1}) + ", for which it is not defined");
    }

    void add_flow(bool sends, std::uint32_t first, std::uint32_t peers, const Amounts& amounts) {
        call_.add({sends, first, peers, nullptr, amounts});
    }

    void add_flows(const Buffer& send, const Buffer& receive) {
        if (is_neighborhood_) {
            if (send.blocks > 0) call_.add({true, 0, shape_.destinations, comm_.destinations.data(), send.amounts});
            call_.add({false, 0, shape_.sources, comm_.sources.data(), receive.amounts});
        } else if (is_one_of(collective_, allreduce, scan, exscan)) {
            // All must pass what the first does.
            if (own_position() == 0)
                add_flow(true, 1, static_cast<std::uint32_t>(comm_.channel->ranks.size()) - 1, send.amounts);
            if (own_position() != 0) add_flow(false, 0, 1, send.amounts);
        } else if (is_one_of(collective_, reduce_scatter, reduce_scatter_block)) {
            add_scattered_flows(send.amounts, receive.amounts);
        } else if (!call_.has_root) {
            if (collective_ == barrier) return;
            add_flow(true, comm_.first_peer, shape_.peers, send.amounts);
            add_flow(false, comm_.first_peer, shape_.peers, receive.amounts);
        } else {
            const bool root_sends = is_one_of(collective_, bcast, scatter, scatterv);
            const Amounts& of_root = (root_sends ? send : receive).amounts;
            if (is_root()) add_flow(root_sends, comm_.first_peer, shape_.peers, of_root);
            const Amounts& own = collective_ == bcast && is_root() ? of_root : (root_sends ? receive : send).amounts;
            if (call_.named_root >= 0) add_flow(!root_sends, call_.root, 1, own);
        }
    }

    /// A group's ranks must have the same counts, and two groups the same total.
    void add_scattered_flows(const Amounts& all, Amounts own) {
        add_flow(true, comm_.first_local, shape_.local_size, all);
        add_flow(false, comm_.first_local, shape_.local_size, own);
        if (!shape_.is_inter || shape_.rank != 0) return;
        own = {{}, all.type};
        for (std::uint32_t block = 0; block < shape_.local_size; ++block) own.counts.same += all.counts[block];
        add_flow(comm_.first_local == 0, comm_.first_peer, 1, own);
    }

    Collective collective_;
    bool is_neighborhood_;
    const Description& description_;
    const Operands& operands_;
    CheckedCommunicator& comm_;
    const Shape& shape_;
    Objects& objects_;
    Call& call_;
    bool sends_in_place_ = false;
    bool receives_in_place_ = false;
    std::optional<Fault> fault_;
};

}  // namespace

bool is_refused(FindingKind kind) {
    using enum FindingKind;
    return kind == negative_count || kind == invalid_root || kind == invalid_handle || kind == uncommitted_datatype ||
           kind == in_place_mismatch;
}

std::optional<Fault> read_arguments(const Arguments& arguments, CheckedCommunicator& comm, Objects& objects,
                                    Call& call) {
    call.terms.function = static_cast<std::uint16_t>(arguments.operation.index());
    return ArgumentReader(arguments, comm, objects, call).read();
}

}  // namespace a2ascope::check
