#include "mpi/exchange/channel.hpp"

#include <utility>

namespace a2ascope::exchange {

Channel::Channel(MPI_Comm everyone) {
    PMPI_Comm_dup(everyone, &comm_);
    PMPI_Comm_group(comm_, &group_);

    MPI_Comm node = MPI_COMM_NULL;
    PMPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int neighbours = 0;
    PMPI_Comm_size(node, &neighbours);
    PMPI_Comm_rank(comm_, &node_);
    PMPI_Bcast(&node_, 1, MPI_INT, 0, node);
    cpu_set_t cores{};
    sched_getaffinity(0, sizeof cores, &cores);
    PMPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node);
    PMPI_Comm_free(&node);

    int crowded = CPU_COUNT(&cores) != 0 && neighbours > CPU_COUNT(&cores) ? 1 : 0;
    PMPI_Allreduce(MPI_IN_PLACE, &crowded, 1, MPI_INT, MPI_MAX, comm_);
    crowded_ = crowded != 0;
    PMPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
}

void Channel::close() {
    PMPI_Group_free(&group_);
    PMPI_Comm_free(&comm_);
}

int Channel::take_tags() {
    // In rotation, so that what an erroneous call left unreceived does not meet the next communicator.
    const std::lock_guard lock(mutex_);
    if (taken_.all()) return no_tags;
    while (taken_[last_taken_]) last_taken_ = (last_taken_ + 1) % taken_.size();
    taken_.set(last_taken_);
    const std::size_t index = std::exchange(last_taken_, (last_taken_ + 1) % taken_.size());
    return static_cast<int>(index) * tags_per_communicator;
}

void Channel::release_tags(int first) {
    const std::lock_guard lock(mutex_);
    if (first != no_tags) taken_.reset(static_cast<std::size_t>(first / tags_per_communicator));
}

void Channel::make_progress() const {
    int found = 0;
    PMPI_Iprobe(MPI_ANY_SOURCE, no_tags, comm_, &found, MPI_STATUS_IGNORE);
}

int Channel::wait(std::span<MPI_Request> requests) const {
    int first_error = MPI_SUCCESS;
    std::uint64_t turn = 0;
    for (MPI_Request& request : requests) {
        int done = 0;
        int error = MPI_SUCCESS;
        while ((error = PMPI_Test(&request, &done, MPI_STATUS_IGNORE)) == MPI_SUCCESS && done == 0) pause(++turn);
        if (first_error == MPI_SUCCESS) first_error = error;
    }
    return first_error;
}

}  // namespace a2ascope::exchange
