#include <array>
#include <map>
#include <sstream>

#include "measure/world.hpp"
#include "model/error.hpp"
#include "mpi/measure/communicator.hpp"
#include "mpi/measure/mpi_party.hpp"
#include "mpi/measure/mpi_transfer.hpp"

namespace a2ascope {
namespace {

/// Where each of some texts starts when they are laid end to end, and then where the last one ends.
std::vector<int> offsets_of(const std::vector<int>& sizes) {
    std::vector<int> offsets{0};
    for (const int size : sizes) offsets.push_back(narrow<int>(std::int64_t{offsets.back()} + size));
    return offsets;
}

class MpiWorld final : public World {
public:
    MpiWorld() {
        MPI_Init(nullptr, nullptr);
        set_recording(false);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
    }
    MpiWorld(const MpiWorld&) = delete;
    MpiWorld& operator=(const MpiWorld&) = delete;
    ~MpiWorld() override {
        for (auto& [members, comm] : communicators_) MPI_Comm_free(&comm);
        server_.reset();
        MPI_Finalize();
    }

    Rank rank() const override { return static_cast<Rank>(rank_); }
    std::uint32_t size() const override { return static_cast<std::uint32_t>(size_); }

    std::string library() const override {
        std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
        int length = 0;
        MPI_Get_library_version(text.data(), &length);
        const std::string all = text.data();
        std::istringstream words(all.substr(0, all.find_first_of(",\n")));
        std::string title;
        for (std::string word; words >> word;) title += (title.empty() ? "" : " ") + word;
        return title;
    }

    void set_recording(bool recording) override { MPI_Pcontrol(recording ? 1 : 0); }
    void serve_with(const exchange::Policy& policy) override {
        server_.emplace(MPI_COMM_WORLD, exchange::Server::Settings{.table = policy.table, .eager = true});
        algorithm_ = policy.algorithm;
    }
    void abort() override { MPI_Abort(MPI_COMM_WORLD, 1); }
    void barrier() override { MPI_Barrier(MPI_COMM_WORLD); }

    void maximise(std::span<std::uint64_t> values) override {
        MPI_Allreduce(MPI_IN_PLACE, values.data(), narrow<int>(values.size()), MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
    }

    std::vector<std::string> gather(std::string_view text) override {
        const int own_size = narrow<int>(text.size());
        std::vector<int> sizes(rank_ == 0 ? size() : 0);
        MPI_Gather(&own_size, 1, MPI_INT, sizes.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
        const std::vector<int> offsets = offsets_of(sizes);
        std::string all(static_cast<std::size_t>(offsets.back()), '\0');
        MPI_Gatherv(text.data(), own_size, MPI_CHAR, all.data(), sizes.data(), offsets.data(), MPI_CHAR, 0,
                    MPI_COMM_WORLD);
        std::vector<std::string> texts(sizes.size());
        for (std::size_t other = 0; other < texts.size(); ++other) {
            texts[other].assign(all.begin() + offsets[other], all.begin() + offsets[other + 1]);
        }
        return texts;
    }

    std::string scatter(const std::vector<std::string>& texts) override {
        std::vector<int> sizes;
        std::string all;
        for (const std::string& text : texts) {
            sizes.push_back(narrow<int>(text.size()));
            all += text;
        }
        int own_size = 0;
        MPI_Scatter(sizes.data(), 1, MPI_INT, &own_size, 1, MPI_INT, 0, MPI_COMM_WORLD);
        std::string own(static_cast<std::size_t>(own_size), '\0');
        MPI_Scatterv(all.data(), sizes.data(), offsets_of(sizes).data(), MPI_CHAR, own.data(), own_size, MPI_CHAR, 0,
                     MPI_COMM_WORLD);
        return own;
    }

    std::string broadcast(std::string text) override {
        int bytes = narrow<int>(text.size());
        MPI_Bcast(&bytes, 1, MPI_INT, 0, MPI_COMM_WORLD);
        text.resize(static_cast<std::size_t>(bytes));
        MPI_Bcast(text.data(), bytes, MPI_CHAR, 0, MPI_COMM_WORLD);
        return text;
    }

    std::unique_ptr<Party> make_party(const std::vector<Rank>& members) override {
        return std::make_unique<MpiParty>(new_communicator(members));
    }

    std::unique_ptr<Transfer> make_transfer(Method method, const std::vector<Rank>& members,
                                            std::uint64_t unit_bytes) override {
        return std::make_unique<MpiTransfer>(method, communicator_of(members), unit_bytes,
                                             server_ ? &*server_ : nullptr, algorithm_);
    }

private:
    MPI_Comm communicator_of(const std::vector<Rank>& members) {
        if (members.size() == size()) return MPI_COMM_WORLD;
        const auto [entry, is_new] = communicators_.try_emplace(members, MPI_COMM_NULL);
        if (is_new) entry->second = new_communicator(members);
        return entry->second;
    }

    int rank_ = 0;
    int size_ = 0;
    std::map<std::vector<Rank>, MPI_Comm> communicators_;
    std::optional<exchange::Server> server_;
    Algorithm algorithm_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] World* a2ascope_open_world() {
    return new MpiWorld;
}

static_assert(std::is_same_v<decltype(a2ascope_open_world), OpenWorld>);

}  // namespace a2ascope
