#include "mpi/record/communicator.hpp"

#include <algorithm>

namespace a2ascope {

Communicator::Communicator(CommunicatorFacts facts)
    : shape(facts.shape),
      stream{{std::max<std::uint64_t>(facts.key >> log_word::tag_bits, 1), 0}, std::move(facts.members)},
      neighbors(std::move(facts.neighbors)),
      send_bytes(std::make_unique_for_overwrite<MPI_Count[]>(std::max(shape.peers, shape.destinations))),
      receive_bytes(std::make_unique_for_overwrite<MPI_Count[]>(std::max(shape.peers, shape.sources))) {}

}  // namespace a2ascope
