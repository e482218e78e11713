#include "mpi/job/job.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "capture/host.hpp"
#include "merge/merge.hpp"
#include "merge/rank_source.hpp"
#include "mpi/job/external_resolver.hpp"
#include "mpi/job/roll_call.hpp"
#include "mpi/job/tree_merge.hpp"
#include "mpi/record/recording.hpp"
#include "store/codec.hpp"

namespace a2ascope {
namespace {

namespace fs = std::filesystem;

void print(const std::string& message) {
    std::fprintf(stderr, "a2ascope: %s\n", message.c_str());
}

/// Relative to the working folder, if it is inside.
std::string shown(const fs::path& path) {
    std::error_code ignored;
    const fs::path relative = path.lexically_normal().lexically_relative(fs::current_path(ignored));
    return relative.empty() || *relative.begin() == ".." ? path : relative;
}

std::uint64_t unique_number() {
    return mix_well(read_anchor().wall_ns, hash_bytes(node_name()) + static_cast<std::uint64_t>(::getpid()));
}

void log_finding(std::string_view bytes) {
    if (Recording* recording = current_recording.load()) recording->recorder.put_blob(BlobKind::finding, bytes);
}

/// The programs of one job have different default names, so the later ones wait a moment for the first one's.
std::optional<JournalFolder> await_folder(const fs::path& parent, const std::string& launch_id,
                                          std::uint64_t started_unix_ns) {
    std::optional<JournalFolder> folder;
    for (useconds_t pause_us = 1000; !folder && pause_us < 200'000; pause_us += pause_us / 4) {
        ::usleep(pause_us);
        folder = JournalFolder::find(parent, launch_id, started_unix_ns);
    }
    return folder;
}

}  // namespace

void print_warning(const std::string& message) {
    print("warning: " + message);
}

Job::Job(const JobSettings& settings, const World& world)
    : settings_(settings), world_group_(world.group), records_(settings.record) {
    int rank = 0;
    int size = 0;
    PMPI_Group_rank(world.group, &rank);
    PMPI_Group_size(world.group, &size);
    rank_ = static_cast<Rank>(rank);
    rank_count_ = static_cast<std::uint32_t>(size);
    if (settings.expects_others && size == 1) {
        print_warning("the launcher started several ranks, but " + settings.run.mpi_library +
                      " sees each as a job of its own; use that library's launcher");
    }

    // Without a launch id the ranks can find each other only through MPI, which takes all of them.
    if (settings.all_ranks || settings.launch_id.empty() || size == 1) form_team(world);
    const std::uint64_t launch = team_ ? team_->broadcast(unique_number()) : hash_bytes(settings.launch_id);
    if (records_ || !team_) open_journal(std::to_string(launch), settings.named_by_default && world.is_later_program);
    if (!team_ && everyone_is_here()) form_team(world);
    if (team_ && records_) {
        clock_sync_.emplace(*team_, journal_ ? hash_bytes(journal_->file().path().string()) | 1 : 0);
        align_clock();
    }
    check::Checker* checker = make_checker(world);
    start_serving();
    if (team_ && !records_) {
        close_journals(journal_ && journal_->first_on_node(), true);
        folder_.reset();
    }
    if (journal_ && records_) start_recording(world);
    if (checker != nullptr) log_finding({});
    check::current_checker = checker;
}

void Job::start_serving() {
    const std::uint64_t own = settings_.policy ? hash_bytes(settings_.policy->text()) : 0;
    const bool is_unanimous = team_ && team_->sum(team_->broadcast(own) == own ? 1 : 0) == rank_count_;
    if (!settings_.policy) return;
    if (is_unanimous) {
        current_serving = &serving_.emplace(team_->comm(), *settings_.policy);
    } else if (is_first_to_say("unserved")) {
        print_warning(
            "the MPI library serves all calls: --algorithm takes every rank under a2ascope run, with the same "
            "algorithm and table" +
            std::string(team_ ? "" : ". If the hosts share no folder that they can write to, pass --all-ranks"));
    }
}

void Job::start_recording(const World& world) {
    const auto on_failure = [this](const std::string& cause) {
        warn("recording has stopped, and the job goes on: " + cause);
    };
    journal_->header().start_ticks = read_ticks();
    current_recording =
        new Recording(*journal_, {rank_, world.threaded, settings_.run.recorded_operations, on_failure}, world.group);
}

check::Checker* Job::make_checker(const World& world) {
    const bool is_unanimous = team_ && team_->sum(settings_.check ? 1 : 0) == rank_count_;
    if (!settings_.check) return nullptr;
    if (!is_unanimous) {
        if (is_first_to_say("unchecked"))
            print_warning("not checking: that takes every rank under a2ascope run --check");
        return nullptr;
    }
    const auto resolve = [this](std::string_view stacks) { return resolve_stacks_with(settings_.program, stacks); };
    const auto print_lines = [](const std::string& lines) { std::fputs(lines.c_str(), stderr); };
    const auto save = [](const FindingShare& share) {
        ByteWriter out;
        encode(share, out);
        log_finding(out.view());
    };
    return new check::Checker(*team_, world.group, world.threaded, *settings_.check,
                              folder_ && records_ ? &*folder_ : nullptr, {resolve, print_lines, save});
}

Job::~Job() {
    PMPI_Group_free(&world_group_);
}

void Job::form_team(const World& world) {
    MPI_Comm comm = MPI_COMM_NULL;
    world.make_communicator(&comm);
    team_.emplace(comm);
    records_ = team_->sum(records_ ? 1 : 0) != 0;
}

void Job::open_journal(const std::string& launch_id, bool takes_others_name) try {
    if (rank_count_ > max_ranks) throw Error("the limit is " + std::to_string(max_ranks) + " ranks");
    const std::uint64_t started_unix_ns = settings_.first_anchor.wall_ns;
    // No sooner than this, since a job script may make the folder itself, and fail if it is there.
    std::error_code told_by_claim;
    if (records_) fs::create_directories(settings_.output.parent_path(), told_by_claim);
    if (takes_others_name) folder_ = await_folder(settings_.output.parent_path(), launch_id, started_unix_ns);
    if (!folder_) folder_ = JournalFolder::claim(settings_.output, launch_id, started_unix_ns);
    if (records_ && rank_ == 0 && folder_->profile() != settings_.output) {
        print(shown(settings_.output) + " exists or is in use, so this job's profile is " + shown(folder_->profile()));
    }
    journal_.emplace(folder_->node_file(node_name()), rank_, rank_count_, settings_.first_anchor, read_anchor);
    RunInfo run = settings_.run;
    run.rank_count = rank_count_;
    ByteWriter identity;
    encode(run, identity);
    encode(describe_process(), identity);
    journal_->put_blob(BlobKind::identity, identity.view());
} catch (const std::exception& failure) {
    journal_.reset();
    if (records_) warn(std::string("not recording: ") + failure.what());
}

bool Job::everyone_is_here() {
    if (!journal_) return folder_ && folder_->propose(Turnout::some) == Turnout::everyone;
    if (take_roll(*folder_, *journal_) == Turnout::everyone) return true;
    if (!records_) return false;
    warn(
        "not every rank runs under a2ascope with this output and can write to it, so waiting is unaligned across "
        "hosts. " +
        where_the_journals_are() + " If the hosts do not share the folder, pass --all-ranks.");
    return false;
}

void Job::align_clock() {
    if (clock_sync_->leads()) {
        const SyncPoint point = clock_sync_->measure();
        if (journal_) journal_->add_sync_point(point);
    }
    team_->barrier();
}

void Job::finish() {
    if (check::Checker* checker = check::current_checker.exchange(nullptr)) checker->finish();
    current_serving = nullptr;
    serving_.reset();
    if (Recording* recording = current_recording.exchange(nullptr)) {
        recording->requests.finish();
        recording->recorder.finish();
    }
    if (!team_) {
        const bool discards = !records_ && journal_;
        if (discards) {
            journal_.reset();
            ::unlink(folder_->node_file(node_name()).c_str());
        }
        if ((rank_ == 0 || discards) && folder_ && folder_->count_ranks() == 0) folder_->remove();
        return;
    }
    if (!records_) return;
    team_->barrier();
    align_clock();
    close_journals(folder_ && clock_sync_->leads(), merge());
}

void Job::close_journals(bool tidies, bool removes) {
    journal_.reset();
    team_->barrier();  // NFS cannot remove a file that is open.
    if (tidies && removes) ::unlink(folder_->node_file(node_name()).c_str());
    team_->barrier();
    if (tidies && folder_->count_ranks() == 0) folder_->remove();
}

bool Job::merge() {
    bool written = false;
    Scratch scratch(folder_ ? folder_->path() : fs::path());
    SlowNotice notice(settings_.notice_delay_s, [] { print("writing the profile ..."); });
    try {
        const auto write = [&](ItemSource& items) { write_and_publish(items, scratch, notice); };
        merge_over_ranks(
            *team_, [&] { return own_items(scratch); }, write);
        written = true;
    } catch (const std::exception& failure) {
        if (folder_) ::unlink(folder_->draft().c_str());
        warn(std::string("the profile is not written: ") + failure.what() + ". " + where_the_journals_are());
    }
    return team_->broadcast(written ? 1 : 0) != 0;
}

std::unique_ptr<ItemSource> Job::own_items(Scratch& scratch) const {
    if (!journal_) return nullptr;
    const NodeJournal node(journal_->file());
    for (std::size_t index = 0; index < node.ranks().size(); ++index) {
        if (node.ranks()[index].rank == rank_) return std::make_unique<RankSource>(node, index, scratch);
    }
    return nullptr;
}

void Job::write_and_publish(ItemSource& items, Scratch& scratch, SlowNotice& notice) const {
    if (!folder_) throw Error("rank 0 has no folder to write to");
    fs::create_directories(folder_->path());  // In case it was removed during the run.
    {
        const File draft(folder_->draft(), O_WRONLY | O_CREAT | O_TRUNC);
        const auto resolve = [&](std::string_view stacks) {
            return resolve_stacks_with(settings_.program, stacks, [&] { notice.check(); });
        };
        NoticedItems noticed(items, notice);
        write_profile(noticed, draft, resolve, scratch);
        draft.sync();  // The journals are about to go.
    }
    print("wrote " + shown(folder_->publish_draft()));
}

void Job::warn(const std::string& message) const {
    if (!std::exchange(warned_, true) && is_first_to_say("warned")) print_warning(message);
}

bool Job::is_first_to_say(const std::string& topic) const {
    const auto note = folder_ ? folder_->leave_note(topic) : JournalFolder::Note::unknown;
    return note == JournalFolder::Note::mine || (note == JournalFolder::Note::unknown && rank_ == 0);
}

std::string Job::where_the_journals_are() const {
    if (!folder_) return {};
    return "The journals stay in " + shown(folder_->path()) + ", and 'a2ascope report " + shown(folder_->profile()) +
           "' reads them.";
}

}  // namespace a2ascope
