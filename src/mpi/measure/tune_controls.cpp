#include <dlfcn.h>

#include <array>
#include <map>

#include "model/error.hpp"
#include "mpi/exchange/server.hpp"
#include "mpi/measure/communicator.hpp"
#include "mpi/measure/mpi_transfer.hpp"
#include "tune/controls.hpp"

namespace a2ascope::tune {
namespace {

class MpiCaller final : public Caller {
public:
    MpiCaller(Method method, MPI_Comm comm, exchange::Server& server, exchange::Choice own)
        : method_(method), comm_(comm), server_(server), own_(own), library_(method, comm, 1) {}

    bool call(const Blocks& sent, const Blocks& received) override {
        if (own_ && !server_.serve(*own_, arguments_of(sent, received)).is_declined()) return true;
        library_.run(sent, received);
        return !own_;
    }

private:
    exchange::Arguments arguments_of(const Blocks& sent, const Blocks& received) const {
        if (method_ == Method::alltoall) {
            return {sent.data, sent.counts.front(), MPI_BYTE, received.data, received.counts.front(), MPI_BYTE, comm_};
        }
        return {sent.data,     sent.counts.data(),     sent.offsets.data(),     MPI_BYTE,
                received.data, received.counts.data(), received.offsets.data(), MPI_BYTE,
                comm_};
    }

    Method method_;
    MPI_Comm comm_;
    exchange::Server& server_;
    exchange::Choice own_;
    MpiTransfer library_;
};

/// A handle on a control variable, if the library has it.
class Variable {
public:
    explicit Variable(const std::string& name) {
        int count = 0;
        exists_ = MPI_T_cvar_get_index(name.c_str(), &index_) == MPI_SUCCESS &&
                  MPI_T_cvar_handle_alloc(index_, nullptr, &handle_, &count) == MPI_SUCCESS;
    }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable() {
        if (exists_) MPI_T_cvar_handle_free(&handle_);
    }

    std::optional<int> read() const {
        int value = 0;  // A flag may fill only its first byte.
        return exists_ && MPI_T_cvar_read(handle_, &value) == MPI_SUCCESS ? std::optional(value) : std::nullopt;
    }
    bool write(int value) const { return exists_ && MPI_T_cvar_write(handle_, &value) == MPI_SUCCESS; }
    std::string description() const {
        std::array<char, 4096> text{};
        int length = text.size();
        if (!exists_) return "";
        MPI_T_cvar_get_info(index_, nullptr, nullptr, nullptr, nullptr, nullptr, text.data(), &length, nullptr,
                            nullptr);
        return text.data();
    }

private:
    int index_ = 0;
    MPI_T_cvar_handle handle_{};
    bool exists_ = false;
};

class MpiControls final : public Controls {
public:
    MpiControls() {
        int provided = 0;
        MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    }
    MpiControls(const MpiControls&) = delete;
    MpiControls& operator=(const MpiControls&) = delete;
    ~MpiControls() override {
        for (auto& [key, comm] : communicators_) MPI_Comm_free(&comm);
        MPI_T_finalize();
    }

    bool is_open_mpi() const override {
#ifdef OPEN_MPI
        return true;
#else
        return false;
#endif
    }

    std::string library_file() const override {
        Dl_info place{};
        return ::dladdr(reinterpret_cast<void*>(&PMPI_T_finalize), &place) != 0 ? place.dli_fname : "";
    }

    std::optional<int> read(const std::string& variable) override {
        return Variable(variable).read();
    }
    std::string describe(const std::string& variable) override {
        return Variable(variable).description();
    }
    bool write(const std::string& variable, int value) override {
        return Variable(variable).write(value);
    }

    bool alltoall_fails() override {
        MPI_Comm comm = MPI_COMM_NULL;
        int size = 0;
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
        MPI_Comm_size(comm, &size);
        std::vector<char> sent(static_cast<std::size_t>(size));
        std::vector<char> received(sent.size());
        const int status = MPI_Alltoall(sent.data(), 1, MPI_BYTE, received.data(), 1, MPI_BYTE, comm);
        MPI_Comm_free(&comm);
        return status != MPI_SUCCESS;
    }

    void use_table(const exchange::Table& table) override {
        table_server_.emplace(MPI_COMM_WORLD, exchange::Server::Settings{.table = table, .eager = true});
    }

    std::unique_ptr<Caller> make_caller(Method method, const std::vector<Rank>& members, const std::string& variant,
                                        exchange::Choice own) override {
        const auto [entry, is_new] = communicators_.try_emplace({members, variant}, MPI_COMM_NULL);
        if (is_new) entry->second = new_communicator(members);
        const bool follows_table = own == Algorithm{} && table_server_;
        return std::make_unique<MpiCaller>(method, entry->second, follows_table ? *table_server_ : server_, own);
    }

private:
    exchange::Server server_{MPI_COMM_WORLD};
    std::optional<exchange::Server> table_server_;
    std::map<std::pair<std::vector<Rank>, std::string>, MPI_Comm> communicators_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Controls* a2ascope_open_controls() {
    return new MpiControls;
}

static_assert(std::is_same_v<decltype(a2ascope_open_controls), OpenControls>);

}  // namespace a2ascope::tune
