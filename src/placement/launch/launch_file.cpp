#include "placement/launch/launch_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "model/error.hpp"
#include "placement/launch/host_names.hpp"
#include "placement/launch/nodes.hpp"
#include "present/shell_word.hpp"

namespace a2ascope {
namespace {

/// MPICH's launcher tells the ranks of each other's nodes in one PMI value, and from 4.1 crashes on a longer one.
constexpr std::size_t longest_rank_map = 1000;
/// Linux refuses to start a program with one of 128 KiB.
constexpr std::size_t longest_argument = 131'000;

/// Ranks that follow each other on one node.
struct Stretch {
    std::uint32_t node = 0;
    std::uint32_t ranks = 0;
};

std::vector<Stretch> stretches_of(const Layout& layout) {
    std::vector<Stretch> stretches;
    for (const std::uint32_t node : layout.node_of_rank) {
        if (stretches.empty() || stretches.back().node != node) stretches.push_back({node});
        ++stretches.back().ranks;
    }
    return stretches;
}

/// In MPICH's notation, where (3,2,5) is 5 ranks on each of 2 nodes from node 3.
std::string rank_map(const std::vector<Stretch>& stretches) {
    std::string map = "(vector";
    for (std::size_t first = 0, count = 0; first < stretches.size(); first += count) {
        const auto [node, ranks] = stretches[first];
        for (count = 1; first + count < stretches.size(); ++count) {
            if (stretches[first + count].node != node + count || stretches[first + count].ranks != ranks) break;
        }
        map += count == 1 && ranks == 1 ? fmt::format(",{}", node) : fmt::format(",({},{},{})", node, count, ranks);
    }
    return map + ")";
}

class LaunchWriter {
public:
    LaunchWriter(const PlacementPlan& plan, Launch& launch)
        : plan_(plan),
          layout_(plan.after.layout),
          binding_(plan.binding),
          launch_(launch),
          path_(launch.path.starts_with('-') ? "./" + launch.path : launch.path),
          names_(plan.nodes.size()) {
        for (std::uint32_t node = 0; node < plan.nodes.size(); ++node) {
            if (plan.after.cost.loads[node].ranks == 0) continue;
            require_host_name(plan.nodes[node].name);
            used_.push_back({node, plan.after.cost.loads[node].ranks});
            names_[node] = plan.nodes[node].name;
        }
        launch_.binding = binding_.level;
    }

    void open_mpi_4() {
        // A line must have a slot, and this one is every socket.
        write_rank_file(" slot=S*");
        launch_.prefix = fmt::format("mpirun -np {} --rankfile {}{}", rank_count(), shell_word(path_),
                                     names_threads() ? " --use-hwthread-cpus" : "");
    }

    void open_mpi_5() {
        if (path_.find_first_of(":,=") != std::string::npos) {
            throw Error("Open MPI 5 cannot take a rank file whose name has ':', ',' or '='");
        }
        write_rank_file("");
        const char* const options = binding_.level == BindTo::none     ? " --bind-to none"
                                    : binding_.level == BindTo::socket ? " --bind-to core:overload-allowed"
                                                                       : "";
        // It takes only hosts that it was told of, and reads those from a rank file too.
        launch_.prefix =
            fmt::format("mpirun -np {} --hostfile {} --map-by {}{}", rank_count(), shell_word(path_),
                        shell_word("rankfile:file=" + path_ + (names_threads() ? ":hwtcpus" : "")), options);
    }

    void slurm() {
        use_slurm_names();
        write_host_list();
        launch_.prefix = fmt::format("SLURM_HOSTFILE={} srun -n {} -N {} --distribution=arbitrary{}", shell_word(path_),
                                     rank_count(), used_.size(), slurm_cpus());
    }

    void intel() {
        write_host_list();
        // -f and -hostfile would drop repeated names.
        launch_.prefix =
            fmt::format("{}mpiexec -machinefile {} -n {}", intel_pinning(), shell_word(path_), rank_count());
    }

    /// MPICH takes each line of a host file for a node of its own, even if the name is not new.
    void mpich(std::optional<std::uint32_t> version) {
        std::vector<Stretch> stretches = stretches_of(layout_);
        launch_.prefix = fmt::format("mpiexec -f {} -n {}", shell_word(path_), rank_count());
        if (stretches.size() == used_.size()) {
            write_counts(stretches);
            launch_.prefix += mpich_binding();
            return;
        }
        // The option exists from 4.1, but before 5 it starts ranks on other nodes than it tells them.
        if (const std::string map = map_onto_used(stretches);
            launch_.launcher == Launcher::mpich5 && map.size() <= longest_rank_map) {
            write_counts(used_);
            launch_.prefix += " -rankmap " + shell_word(map) + mpich_binding();
            return;
        }
        // Up to 4.1 this makes ranks compare host names. Binding would start again from the first core at each line.
        write_counts(stretches);
        launch_.prefix += " -genv PMI_SUBVERSION 0 -bind-to none";
        launch_.binding = BindTo::none;
        for (std::uint32_t line = 0; line < stretches.size(); ++line) stretches[line].node = line;
        add_mpich_caveats(launch_.launcher == Launcher::mpich5 ? version_number(5, 0) : version,
                          rank_map(stretches).size() > longest_rank_map);
    }

    /// The launcher fills the nodes in blocks, and the file says which rank each of those places becomes.
    void cray() {
        use_slurm_names();
        const std::vector<Rank> ranks = ranks_in_slot_order(layout_);
        auto rank = ranks.begin();
        std::string hosts;
        const bool is_even = std::ranges::count(used_, used_.front().ranks, &Stretch::ranks) == std::ssize(used_);
        for (const auto& [node, count] : used_) {
            for (std::uint32_t index = 1; index <= count; ++index) {
                launch_.contents += fmt::format("{}{}", *rank++, index < count ? ',' : '\n');
                if (index == 1 || !is_even) hosts += (hosts.empty() ? "" : ",") + name_of(node);
            }
        }
        if (hosts.size() > longest_argument) {
            throw Error("srun's list of these nodes is too long for a command line; use --launcher slurm");
        }
        const std::string distribution =
            is_even ? fmt::format("--ntasks-per-node={} --distribution=block:block", used_.front().ranks)
                    : "--distribution=arbitrary";
        launch_.prefix =
            fmt::format("MPICH_RANK_REORDER_METHOD=3 MPICH_RANK_REORDER_FILE={} srun -n {} -N {} -w {} {}{}",
                        shell_word(path_), rank_count(), used_.size(), shell_word(hosts), distribution, slurm_cpus());
    }

private:
    std::size_t rank_count() const { return layout_.node_of_rank.size(); }
    const std::string& name_of(std::uint32_t node) const { return names_[node]; }
    bool names_threads() const { return binding_.level == BindTo::core && binding_.counts_threads; }

    /// Slurm matches its own short names, where a rank may have recorded a full one.
    void use_slurm_names() {
        std::unordered_map<std::string, std::uint32_t> node_of_name;
        for (const Stretch& stretch : used_) {
            const std::string& full = plan_.nodes[stretch.node].name;
            std::string& name = names_[stretch.node];
            name = plan_.source == Allocation::Source::recorded ? short_host_name(full) : without_user(full);
            require_host_name(name);
            if (const auto [found, is_new] = node_of_name.try_emplace(name, stretch.node); !is_new) {
                throw Error(fmt::format("Slurm would take {} and {} for one node; give its names with --hostfile",
                                        excerpt(plan_.nodes[found->second].name), excerpt(full)));
            }
        }
    }

    std::string slurm_cpus() const {
        const std::string cpus = binding_.cores_per_rank > 1 ? fmt::format(" -c {}", binding_.cpus_per_rank()) : "";
        if (binding_.level == BindTo::none) return cpus + (binding_.is_known ? " --cpu-bind=none" : "");
        if (binding_.level == BindTo::socket) return cpus + " --cpu-bind=sockets";
        return cpus + (names_threads() ? " --cpu-bind=threads" : " --cpu-bind=cores");
    }

    std::string intel_pinning() const {
        if (binding_.level == BindTo::none) return binding_.is_known ? "I_MPI_PIN=off " : "";
        if (binding_.level == BindTo::socket) return "I_MPI_PIN_DOMAIN=socket ";
        if (binding_.cores_per_rank == 1 && !names_threads()) return "I_MPI_PIN_DOMAIN=core ";
        return fmt::format("I_MPI_PIN_DOMAIN={}:compact ", binding_.cpus_per_rank());
    }

    std::string mpich_binding() const {
        if (binding_.level != BindTo::core) return binding_.level == BindTo::socket ? " -bind-to socket" : "";
        return fmt::format(" -bind-to {}:{}", names_threads() ? "hwthread" : "core", binding_.cores_per_rank);
    }

    /// With the nodes numbered as in a file that leaves the empty ones out.
    std::string map_onto_used(std::vector<Stretch> stretches) const {
        for (Stretch& stretch : stretches) {
            const auto found = std::ranges::lower_bound(used_, stretch.node, {}, &Stretch::node);
            stretch.node = narrow<std::uint32_t>(found - used_.begin());
        }
        return rank_map(stretches);
    }

    void add_mpich_caveats(std::optional<std::uint32_t> version, bool is_long) {
        const auto may_be_from = [&](std::uint32_t first) { return !version || *version >= first; };
        if (is_long && may_be_from(version_number(4, 1))) {
            launch_.caveats.push_back(
                {"too-irregular",
                 "From MPICH 4.1, mpiexec may crash on a placement as long and irregular as this. "
                 "Start the job with srun (--launcher slurm)."});
        } else if (may_be_from(version_number(4, 2))) {
            launch_.caveats.push_back(
                {"split-nodes",
                 "From MPICH 4.2, mpiexec starts the ranks on the right hosts, but takes each line of this file for a "
                 "node of its own: they share no memory, which can undo the gain. srun avoids that (--launcher slurm), "
                 "as MPICH 5 does for short placements (--launcher mpich5)."});
        }
        if (binding_.level != BindTo::none && version) {
            launch_.caveats.push_back(
                {"unbound", "The ranks are not bound, since mpiexec would put several on a core."});
        }
    }

    void write_host_list() {
        for (const std::uint32_t node : layout_.node_of_rank) launch_.contents += name_of(node) + '\n';
    }

    void write_counts(const std::vector<Stretch>& stretches) {
        for (const auto& [node, ranks] : stretches) launch_.contents += fmt::format("{}:{}\n", name_of(node), ranks);
    }

    std::string slot_of(const Node& node, Seat seat) const {
        if (binding_.level == BindTo::socket) return fmt::format(" slot={}:*", seat.socket);
        const std::uint64_t first = std::uint64_t{seat.socket} * binding_.threads_per_socket +
                                    std::uint64_t{seat.index} * binding_.cores_per_rank;
        std::string slot = " slot=";
        if (node.socket_slots.size() > 1 && !binding_.counts_threads) slot += fmt::format("{}:", seat.socket);
        slot += std::to_string(first);
        if (binding_.cores_per_rank > 1) slot += fmt::format("-{}", first + binding_.cores_per_rank - 1);
        return slot;
    }

    void write_rank_file(std::string_view unbound_slot) {
        launch_.sets_sockets = binding_.level != BindTo::none;
        const std::vector<Seat> seats = seats_of(plan_.nodes, layout_);
        for (Rank rank = 0; rank < rank_count(); ++rank) {
            const Node& node = plan_.nodes[layout_.node_of_rank[rank]];
            launch_.contents += fmt::format("rank {}={}", rank, node.name);
            launch_.contents += binding_.level == BindTo::none ? std::string(unbound_slot) : slot_of(node, seats[rank]);
            launch_.contents += '\n';
        }
        if (binding_.level == BindTo::none) {
            launch_.caveats.push_back({"unbound",
                                       "The file binds no rank, because the profile does not show a core or socket for "
                                       "each. If every slot is a core, add --bind core."});
        }
    }

    const PlacementPlan& plan_;
    const Layout& layout_;
    const Binding& binding_;
    Launch& launch_;
    std::string path_;
    std::vector<std::string> names_;  // By node, as the launcher knows them.
    std::vector<Stretch> used_;       // The nodes that get ranks.
};

}  // namespace

std::vector<PlanCaveat> all_caveats(const PlacementPlan& plan, const std::optional<Launch>& launch) {
    std::vector<PlanCaveat> caveats = plan.caveats;
    if (launch) caveats.insert(caveats.end(), launch->caveats.begin(), launch->caveats.end());
    return caveats;
}

Launch prepare_launch(const PlacementPlan& plan, const RunInfo& run, Launcher launcher, const std::string& path) {
    Launch launch;
    launch.launcher = launcher;
    launch.path = path;
    LaunchWriter writer(plan, launch);
    switch (launcher) {
        case Launcher::openmpi4:
            writer.open_mpi_4();
            break;
        case Launcher::openmpi5:
            writer.open_mpi_5();
            break;
        case Launcher::slurm:
            writer.slurm();
            break;
        case Launcher::mpich:
        case Launcher::mpich5:
            writer.mpich(mpich_version(run.mpi_library));
            break;
        case Launcher::intel:
            writer.intel();
            break;
        case Launcher::cray:
            writer.cray();
            break;
    }
    if (launch.binding != BindTo::none && !launch.sets_sockets &&
        std::ranges::any_of(plan.nodes, [](const Node& node) { return node.socket_slots.size() > 1; })) {
        launch.caveats.push_back(
            {"sockets-not-set", "This launcher chooses each rank's socket itself. Only Open MPI's files name them."});
    }
    if (launch.binding == BindTo::core && run.origin != Origin::recorded) {
        launch.caveats.push_back(
            {"assumed-cores",
             "An import shows no cores, so each slot is taken to be one. If the hosts have fewer, add --bind none."});
    }
    launch.line = launch.prefix + (run.command.empty() ? " PROGRAM" : "");
    for (const std::string& word : run.command) {
        // The launcher would take such a program for an option.
        launch.line += ' ' + shell_word(&word == run.command.data() && word.starts_with('-') ? "./" + word : word);
    }
    return launch;
}

}  // namespace a2ascope
