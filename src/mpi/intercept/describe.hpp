#pragma once

#include "model/operation.hpp"
#include "mpi/intercept/description.hpp"

// Turns each collective's arguments into a `Description`. One function serves all forms of a collective, which begin
// with the same arguments, and both widths of counts. No buffer is ever read: it may be a device's memory.

namespace a2ascope {

template <Collective>
struct Of {};

// These differ from their twins only in the types of their arguments, or not at all.
template <>
struct Of<Collective::alltoallw> : Of<Collective::alltoallv> {};
template <>
struct Of<Collective::neighbor_alltoallw> : Of<Collective::neighbor_alltoallv> {};
template <>
struct Of<Collective::reduce_scatter_block> : Of<Collective::reduce_scatter> {};
template <>
struct Of<Collective::scan> : Of<Collective::allreduce> {};

namespace describing {

A2ASCOPE_INLINE Blocks blocks(std::uint32_t peers, MPI_Count count, MPI_Datatype type) {
    return {.peers = peers, .count = count, .type = type};
}

// A null array is an error, which is the MPI library's to report.
template <class Count>
A2ASCOPE_INLINE Blocks blocks(std::uint32_t peers, const Count* counts, MPI_Datatype type) {
    return {.peers = peers, .count_bytes = sizeof(Count), .counts = counts, .type = type};
}

template <class Count>
A2ASCOPE_INLINE Blocks blocks(std::uint32_t peers, const Count* counts, const MPI_Datatype* types) {
    return {.peers = peers, .count_bytes = sizeof(Count), .counts = counts, .types = types};
}

A2ASCOPE_INLINE Blocks own_block(const Shape& shape, Blocks all) {
    return blocks(1, all.count_of(static_cast<std::uint32_t>(shape.rank)), all.type);
}

inline bool is_root(const Shape& shape, int root) {
    return root == (shape.is_inter ? MPI_ROOT : shape.rank);
}

/// On the side of a rooted collective that has a block for every rank. In an intracommunicator the root is too.
inline bool is_one_of_many(const Shape& shape, int root) {
    return !shape.is_inter || root >= 0;
}

A2ASCOPE_INLINE Description all_to_all(const void* send_buffer, Blocks send, Blocks receive) {
    if (send_buffer == MPI_IN_PLACE) send = receive;
    return {send, receive};
}

A2ASCOPE_INLINE Description gather_to_all(const Shape& shape, const void* send_buffer, Blocks own, Blocks all) {
    if (send_buffer == MPI_IN_PLACE) own = own_block(shape, all);
    return {own, all};
}

A2ASCOPE_INLINE Description gather(const Shape& shape, const void* own_buffer, Blocks own, Blocks all, int root) {
    Description call{{}, {}, root};
    if (is_root(shape, root)) call.receive = all;
    if (is_one_of_many(shape, root)) call.send = own_buffer == MPI_IN_PLACE ? own_block(shape, call.receive) : own;
    return call;
}

A2ASCOPE_INLINE Description reversed(Description call) {
    return {call.receive, call.send, call.root};
}

// In the parameter lists: s and r are send and receive; b, c and t are buffer, count or counts, and type or types.

A2ASCOPE_INLINE Description describe(Of<Collective::alltoall>, const Shape& shape, auto sb, auto sc, auto st, auto,
                                     auto rc, auto rt, auto...) {
    return all_to_all(sb, blocks(shape.peers, sc, st), blocks(shape.peers, rc, rt));
}

A2ASCOPE_INLINE Description describe(Of<Collective::alltoallv>, const Shape& shape, auto sb, auto sc, auto, auto st,
                                     auto, auto rc, auto, auto rt, auto...) {
    return all_to_all(sb, blocks(shape.peers, sc, st), blocks(shape.peers, rc, rt));
}

A2ASCOPE_INLINE Description describe(Of<Collective::neighbor_alltoall>, const Shape& shape, auto, auto sc, auto st,
                                     auto, auto rc, auto rt, auto...) {
    return {blocks(shape.destinations, sc, st), blocks(shape.sources, rc, rt)};
}

A2ASCOPE_INLINE Description describe(Of<Collective::neighbor_alltoallv>, const Shape& shape, auto, auto sc, auto,
                                     auto st, auto, auto rc, auto, auto rt, auto...) {
    return {blocks(shape.destinations, sc, st), blocks(shape.sources, rc, rt)};
}

A2ASCOPE_INLINE Description describe(Of<Collective::neighbor_allgather>, const Shape& shape, auto, auto sc, auto st,
                                     auto, auto rc, auto rt, auto...) {
    return {blocks(1, sc, st), blocks(shape.sources, rc, rt)};
}

A2ASCOPE_INLINE Description describe(Of<Collective::neighbor_allgatherv>, const Shape& shape, auto, auto sc, auto st,
                                     auto, auto rc, auto, auto rt, auto...) {
    return {blocks(1, sc, st), blocks(shape.sources, rc, rt)};
}

A2ASCOPE_INLINE Description describe(Of<Collective::allgather>, const Shape& shape, auto sb, auto sc, auto st, auto,
                                     auto rc, auto rt, auto...) {
    return gather_to_all(shape, sb, blocks(1, sc, st), blocks(shape.peers, rc, rt));
}

A2ASCOPE_INLINE Description describe(Of<Collective::allgatherv>, const Shape& shape, auto sb, auto sc, auto st, auto,
                                     auto rc, auto, auto rt, auto...) {
    return gather_to_all(shape, sb, blocks(1, sc, st), blocks(shape.peers, rc, rt));
}

A2ASCOPE_INLINE Description describe(Of<Collective::allreduce>, const Shape&, auto, auto, auto count, auto type,
                                     auto...) {
    return {blocks(1, count, type), blocks(1, count, type)};
}

A2ASCOPE_INLINE Description describe(Of<Collective::exscan>, const Shape& shape, auto, auto, auto count, auto type,
                                     auto...) {
    return {blocks(1, count, type), blocks(shape.rank > 0 ? 1 : 0, count, type)};
}

A2ASCOPE_INLINE Description describe(Of<Collective::barrier>, const Shape&, auto...) {
    return {};
}

A2ASCOPE_INLINE Description describe(Of<Collective::bcast>, const Shape& shape, auto, auto count, auto type, int root,
                                     auto...) {
    if (is_root(shape, root)) return {blocks(1, count, type), {}, root};
    return {{}, is_one_of_many(shape, root) ? blocks(1, count, type) : Blocks{}, root};
}

A2ASCOPE_INLINE Description describe(Of<Collective::gather>, const Shape& shape, auto sb, auto sc, auto st, auto,
                                     auto rc, auto rt, int root, auto...) {
    return gather(shape, sb, blocks(1, sc, st), blocks(shape.peers, rc, rt), root);
}

A2ASCOPE_INLINE Description describe(Of<Collective::gatherv>, const Shape& shape, auto sb, auto sc, auto st, auto,
                                     auto rc, auto, auto rt, int root, auto...) {
    return gather(shape, sb, blocks(1, sc, st), blocks(shape.peers, rc, rt), root);
}

A2ASCOPE_INLINE Description describe(Of<Collective::reduce>, const Shape& shape, auto sb, auto, auto count, auto type,
                                     auto, int root, auto...) {
    return gather(shape, sb, blocks(1, count, type), blocks(1, count, type), root);
}

A2ASCOPE_INLINE Description describe(Of<Collective::reduce_scatter>, const Shape& shape, auto, auto, auto rc, auto type,
                                     auto...) {
    const Blocks all = blocks(shape.local_size, rc, type);
    return {all, own_block(shape, all)};
}

A2ASCOPE_INLINE Description describe(Of<Collective::scatter>, const Shape& shape, auto, auto sc, auto st, auto rb,
                                     auto rc, auto rt, int root, auto...) {
    return reversed(gather(shape, rb, blocks(1, rc, rt), blocks(shape.peers, sc, st), root));
}

A2ASCOPE_INLINE Description describe(Of<Collective::scatterv>, const Shape& shape, auto, auto sc, auto, auto st,
                                     auto rb, auto rc, auto rt, int root, auto...) {
    return reversed(gather(shape, rb, blocks(1, rc, rt), blocks(shape.peers, sc, st), root));
}

}  // namespace describing

using describing::describe;

}  // namespace a2ascope
