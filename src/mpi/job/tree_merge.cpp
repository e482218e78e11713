#include "mpi/job/tree_merge.hpp"

#include <algorithm>
#include <array>

#include "merge/merged_source.hpp"
#include "store/file.hpp"

namespace a2ascope {
namespace {

// A child sends its parent a stream of bytes in packets of this size. A shorter one is the last.
constexpr std::size_t packet_bytes = 64 << 10;

struct ItemHeader {
    ItemKey key;
    std::uint64_t bytes;
    std::uint64_t is_failure;  // The bytes then say why.
};

class Uplink {
public:
    Uplink(const Team& team, Rank parent) : team_(team), parent_(parent) {
        filling_.reserve(packet_bytes);
        in_transit_.reserve(packet_bytes);
    }

    void send(const Item& item, bool is_failure = false) {
        write(bytes_of(ItemHeader{item.key, item.bytes.size(), is_failure ? 1U : 0U}));
        write(item.bytes);
    }
    void close() {
        send_packet();
        Team::wait(request_);
    }

private:
    void write(std::string_view bytes) {
        while (!bytes.empty()) {
            const std::string_view part = bytes.substr(0, packet_bytes - filling_.size());
            filling_ += part;
            bytes.remove_prefix(part.size());
            if (filling_.size() == packet_bytes) send_packet();
        }
    }
    void send_packet() {
        Team::wait(request_);
        in_transit_.swap(filling_);
        filling_.clear();
        request_ = team_.start_send(parent_, in_transit_);
    }

    const Team& team_;
    Rank parent_;
    std::string filling_;
    std::string in_transit_;
    MPI_Request request_ = MPI_REQUEST_NULL;
};

class Downlink final : public ItemSource {
public:
    Downlink(const Team& team, Rank child) : team_(team), child_(child) {}
    Downlink(const Downlink&) = delete;
    Downlink& operator=(const Downlink&) = delete;
    /// After a failure the child must still get rid of all that it has.
    ~Downlink() override {
        while (receive_packet()) {
        }
    }

    const Item* next() override {
        ItemHeader header{};
        if (!read(writable_bytes_of(header))) return nullptr;
        bytes_.resize(header.bytes);
        read(bytes_);
        if (header.is_failure != 0) throw Error(bytes_);
        item_ = {header.key, bytes_};
        return &item_;
    }

private:
    bool receive_packet() {
        if (ended_) return false;
        unread_ = {packet_.data(), team_.receive(child_, packet_)};
        ended_ = unread_.size() < packet_bytes;
        return true;
    }
    bool read(std::span<char> into) {
        while (!into.empty()) {
            if (unread_.empty() && !receive_packet()) return false;
            const std::size_t copied = unread_.copy(into.data(), into.size());
            unread_.remove_prefix(copied);
            into = into.subspan(copied);
        }
        return true;
    }

    const Team& team_;
    Rank child_;
    std::array<char, packet_bytes> packet_;
    std::string_view unread_;
    bool ended_ = false;
    std::string bytes_;
    Item item_;
};

MergedSource subtree(const Team& team, const std::function<std::unique_ptr<ItemSource>()>& own_items) {
    std::vector<std::unique_ptr<ItemSource>> sources;
    for (const Rank child : merge_children(team.rank(), team.size()))
        sources.push_back(std::make_unique<Downlink>(team, child));
    if (auto own = own_items()) sources.insert(sources.begin(), std::move(own));
    return MergedSource(std::move(sources));
}

}  // namespace

void merge_over_ranks(const Team& team, const std::function<std::unique_ptr<ItemSource>()>& own_items,
                      const std::function<void(ItemSource&)>& consume) {
    if (team.rank() == 0) {
        MergedSource items = subtree(team, own_items);
        return consume(items);
    }
    Uplink uplink(team, merge_parent(team.rank()));
    try {
        MergedSource items = subtree(team, own_items);
        while (const Item* item = items.next()) uplink.send(*item);
    } catch (const std::exception& failure) {
        uplink.send({{}, failure.what()}, true);
    }
    uplink.close();
}

}  // namespace a2ascope
