#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "journal/journal_folder.hpp"
#include "journal/journal_writer.hpp"
#include "merge/item.hpp"
#include "merge/scratch.hpp"
#include "mpi/check/checker.hpp"
#include "mpi/common/team.hpp"
#include "mpi/job/clock_sync.hpp"
#include "mpi/job/serving.hpp"
#include "mpi/job/settings.hpp"
#include "mpi/job/slow_notice.hpp"

namespace a2ascope {

struct World {
    MPI_Group group = MPI_GROUP_NULL;
    bool threaded = false;
    bool is_later_program = false;                     ///< Not the first of a job that runs several.
    std::function<void(MPI_Comm*)> make_communicator;  ///< Collective.
};

/// One rank's part in making a profile: it opens a journal and aligns the clock when MPI starts, and merges when MPI
/// ends. A rank that cannot record still takes part in all that the others would wait for.
class Job {
public:
    Job(const JobSettings& settings, const World& world);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job();

    void finish();

private:
    void form_team(const World& world);
    void open_journal(const std::string& launch_id, bool takes_others_name);
    bool everyone_is_here();
    void align_clock();
    /// Collective. Null unless all ranks want one.
    check::Checker* make_checker(const World& world);
    /// Collective. Does nothing unless all ranks have one policy.
    void start_serving();
    void start_recording(const World& world);
    /// Whether the profile was written; the same on all ranks.
    bool merge();
    /// Collective. One rank of each node `tidies`.
    void close_journals(bool tidies, bool removes);
    std::unique_ptr<ItemSource> own_items(Scratch& scratch) const;
    void write_and_publish(ItemSource& items, Scratch& scratch, SlowNotice& notice) const;
    /// Only the job's first warning is printed, whichever rank has it.
    void warn(const std::string& message) const;
    bool is_first_to_say(const std::string& topic) const;
    std::string where_the_journals_are() const;

    const JobSettings& settings_;
    MPI_Group world_group_;
    Rank rank_ = 0;
    std::uint32_t rank_count_ = 0;
    std::optional<JournalFolder> folder_;
    std::optional<JournalWriter> journal_;
    std::optional<Team> team_;
    std::optional<ClockSync> clock_sync_;
    std::optional<Serving> serving_;
    bool records_;  ///< If any rank of the team does, all do. Otherwise a journal serves only for the roll call.
    mutable bool warned_ = false;
};

void print_warning(const std::string& message);

}  // namespace a2ascope
