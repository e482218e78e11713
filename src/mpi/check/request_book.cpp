#include "mpi/check/request_book.hpp"

#include <mutex>

#include "mpi/common/handle_cache.hpp"
#include "mpi/common/library.hpp"

namespace a2ascope::check {

void RequestBook::add(const MPI_Request* variable, Birth birth, const Purpose& purpose) {
    if (*variable == MPI_REQUEST_NULL) return;
    const std::lock_guard lock(lock_);
    open_.add({key_of(*variable), variable, birth, purpose});
}

void RequestBook::add_persistent(MPI_Request handle, Persistent persistent) {
    const std::lock_guard lock(lock_);
    persistent_.insert_or_assign(handle, std::move(persistent));
}

std::optional<RequestBook::Persistent> RequestBook::restart(MPI_Request handle, MPI_Request new_handle) {
    const std::lock_guard lock(lock_);
    const auto found = persistent_.find(handle);
    if (found == persistent_.end()) return std::nullopt;
    ++found->second.starts;
    Persistent started = found->second;
    if (new_handle != handle) {
        persistent_.erase(found);
        persistent_.insert_or_assign(new_handle, started);
    }
    return started;
}

void RequestBook::complete(MPI_Request handle, const MPI_Request* variable) {
    const std::lock_guard lock(lock_);
    open_.complete(key_of(handle), variable);
}

void RequestBook::excuse(MPI_Request handle) {
    const std::lock_guard lock(lock_);
    if (OpenRequests::Request* request = open_.find(key_of(handle))) request->birth.site = no_site;
}

void RequestBook::free(MPI_Request handle, const MPI_Request* variable) {
    if (const Purpose purpose = purpose_of(handle); purpose.kind == Purpose::Kind::transfer)
        lose_sight_of(purpose.transfer);
    const std::lock_guard lock(lock_);
    open_.complete(key_of(handle), variable);
    persistent_.erase(handle);
}

void RequestBook::lose_sight_of(const Transfer& transfer) {
    const std::lock_guard lock(lock_);
    (transfer.sends ? unseen_destinations_ : unseen_sources_).insert(transfer.peer);
}

Purpose RequestBook::purpose_of(MPI_Request handle) {
    const std::lock_guard lock(lock_);
    const OpenRequests::Request* request = open_.find(key_of(handle));
    return request != nullptr ? request->purpose : Purpose{};
}

bool RequestBook::is_inactive(MPI_Request handle) {
    const std::lock_guard lock(lock_);
    return persistent_.contains(handle) && open_.find(key_of(handle)) == nullptr;
}

std::vector<Purpose> RequestBook::awaited(std::span<const MPI_Request> handles, bool needs_all) {
    std::vector<Purpose> purposes;
    for (MPI_Request handle : handles) {
        if (handle == MPI_REQUEST_NULL || is_inactive(handle)) continue;
        const Purpose purpose = purpose_of(handle);
        const bool is_known = purpose.kind == Purpose::Kind::transfer || purpose.kind == Purpose::Kind::collective;
        const bool is_pending = is_known && !is_finished(handle);
        if (!needs_all && !is_pending) return {};
        if (is_pending) purposes.push_back(purpose);
        if (is_pending && needs_all) break;
    }
    return purposes;
}

bool RequestBook::is_finished(MPI_Request handle) {
    int flag = 0;
    return LIBRARY(PMPI_Request_get_status)(handle, &flag, MPI_STATUS_IGNORE) != MPI_SUCCESS || flag != 0;
}

std::vector<Transfer> RequestBook::unfinished_transfers() {
    std::vector<OpenRequests::Request> requests;
    open_.for_each([&](const OpenRequests::Request& request) { requests.push_back(request); });
    std::vector<Transfer> transfers;
    for (const auto& request : requests) {
        const Purpose::Kind kind = request.purpose.kind;
        if (kind != Purpose::Kind::transfer && kind != Purpose::Kind::opaque) continue;
        if (is_finished(handle_of<MPI_Request>(request.handle))) continue;
        transfers.push_back(kind == Purpose::Kind::transfer ? request.purpose.transfer : Transfer{true});
    }
    for (const Rank peer : unseen_destinations_) transfers.push_back({true, peer});
    for (const Rank peer : unseen_sources_) transfers.push_back({false, peer});
    return transfers;
}

std::vector<Birth> RequestBook::incomplete() const {
    std::vector<Birth> births;
    open_.for_each([&](const OpenRequests::Request& request) {
        if (request.birth.site != no_site) births.push_back(request.birth);
    });
    return births;
}

}  // namespace a2ascope::check
