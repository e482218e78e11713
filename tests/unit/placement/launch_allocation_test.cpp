#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "model/error.hpp"
#include "placement/launch/allocation.hpp"
#include "placement/launch/host_names.hpp"
#include "placement/launch/launcher.hpp"

namespace a2ascope {
namespace {

using Hosts = std::vector<AllocatedHost>;
using Variables = std::map<std::string, std::string>;

Hosts hosts_in(std::string_view text) {
    return parse_host_file(text, "hosts").hosts;
}

Environment having(const Variables& variables) {
    return [variables](const char* name) { return variables.contains(name) ? variables.at(name) : ""; };
}

auto is_refused_with(const std::string& words) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

TEST(HostFile, EveryLaunchersFormMeansTheSame) {
    for (const char* text :
         {"a slots=2\nb slots=1\n", "a:2\nb:1", "a\na\nb\n", "a\nb\nA\n", "a 2\nb 1", "a:1\nb:1\na:1", "a:2\rb:1\r",
          "\xef\xbb\xbf# nodes\r\n\r\n\ta  SLOTS = 2 # two\r\nb : 1 \r\n", "a max_slots=2\nb slots=1 max-slots=8",
          "a:2 binding=user:0,1 ifhn=a-ib\nb cpu=1 port=22", "a,b\na", "a:2\nspare slots=0\nb:1"}) {
        EXPECT_EQ(hosts_in(text), (Hosts{{"a", 2}, {"b", 1}})) << text;
    }
}

TEST(HostFile, ANameAloneSaysNothingOfItsSize) {
    EXPECT_EQ(hosts_in("a\nb slots=4"), (Hosts{{"a", 0}, {"b", 4}}));
}

TEST(HostFile, ARangeStandsForEachOfItsHosts) {
    EXPECT_EQ(hosts_in("n[09-10] slots=4"), (Hosts{{"n09", 4}, {"n10", 4}}));
}

TEST(HostFile, MistakesAreNamedWithTheirLine) {
    const Variables mistakes{{"a:2\n\nb slot=2", "hosts:3: expected 'NAME slots=N' or 'NAME:N', but found 'slot'"},
                             {"a slots=two", "found 'two'"},
                             {"a:", "found nothing"},
                             {"a:-1", "found '-1'"},
                             {"a:2.5", "found '2.5'"},
                             {"a:99999999999", "from 0 to 4,194,304"},
                             {"a:2 slots=3", "twice"},
                             {"a slots=4 max_slots=2", "more slots than max_slots"},
                             {"-oProxyCommand:2", "'-oProxyCommand' is not a host name"},
                             {"a;b:2", "'a;b' is not a host name"},
                             {"n[1-2000000]", "at most 1,048,576 hosts"},
                             {"n[1-9999][1-9999]", "at most 1,048,576 hosts"},
                             {"n[3-1]", "backwards"},
                             {"n[1-3", "lacks its ']'"},
                             {"# nothing\n", "names no host"},
                             {std::string("a\0:\0", 4), "UTF-16"}};
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { hosts_in(mistake.first); }, is_refused_with(mistake.second));
    }
}

RC_GTEST_PROP(HostFile, AnyTextIsReadOrRefused, ()) {
    const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab01 \n:=,[]-#")));
    try {
        for (const AllocatedHost& host : hosts_in(text)) {
            RC_ASSERT(host.name.find_first_not_of("ab01-") == std::string::npos);
        }
    } catch (const Error& error) {
        RC_ASSERT(std::string_view(error.what()).starts_with("hosts"));
    }
}

TEST(Slurm, NodeListsAreExpanded) {
    EXPECT_THAT(
        expand_host_list("login,n[008-010,2],r[1-2]c[0,3]-ib"),
        testing::ElementsAre("login", "n008", "n009", "n010", "n2", "r1c0-ib", "r1c3-ib", "r2c0-ib", "r2c3-ib"));
}

TEST(Slurm, CountsBelongToTheNodesInOrder) {
    Variables job{{"SLURM_JOB_NODELIST", "n[1-3]"},
                  {"SLURM_JOB_CPUS_PER_NODE", "40(x2),16"},
                  {"SLURM_TASKS_PER_NODE", "3,2(x2)"}};
    EXPECT_EQ(slurm_allocation(having(job)).value_or(Allocation{}).hosts,
              (Hosts{{"n1", 40, 3}, {"n2", 40, 2}, {"n3", 16, 2}}));
    job["SLURM_TASKS_PER_NODE"] = "1";
    EXPECT_EQ(slurm_allocation(having(job)).value_or(Allocation{}).hosts, (Hosts{{"n1", 40}, {"n2", 40}, {"n3", 16}}));
    job["SLURM_JOB_CPUS_PER_NODE"] = "40(x2";
    EXPECT_THAT([&] { slurm_allocation(having(job)); }, is_refused_with("SLURM_JOB_CPUS_PER_NODE: "));
    EXPECT_FALSE(slurm_allocation(having({})));
}

TEST(DefaultLauncher, FollowsTheLibraryAndThenTheEnvironment) {
    const auto chosen = [](const char* library, const Variables& variables = {}, const char* mpirun = "") {
        return launcher_name(choose_launcher({}, library, having(variables), mpirun));
    };
    EXPECT_EQ(chosen("Open MPI v4.1.4, package: Debian OpenMPI", {{"SLURM_JOB_ID", "7"}}), "openmpi4");
    EXPECT_EQ(chosen("Open MPI v5.0.7, package: Debian OpenMPI"), "openmpi5");
    EXPECT_EQ(chosen("MPICH Version:\t4.0.2\nMPICH Release date:"), "mpich");
    EXPECT_EQ(chosen("MPICH Version:      5.0.2\n"), "mpich5");
    EXPECT_EQ(chosen("Intel(R) MPI Library 2021.17 for Linux* OS"), "intel");
    EXPECT_EQ(chosen("MPI VERSION    : CRAY MPICH version 8.1.25.17 (ANL base 3.4a2)"), "cray");
    EXPECT_EQ(chosen("", {{"SLURM_JOB_ID", "7"}}), "slurm");
    EXPECT_EQ(chosen("", {}, "/usr/bin/mpiexec.hydra"), "mpich");
    EXPECT_EQ(chosen("", {}, "/usr/bin/orterun"), "openmpi4");
    EXPECT_EQ(choose_launcher("slurm", "Open MPI v4.1.4", having({}), ""), Launcher::slurm);
    EXPECT_EQ(choose_launcher("srun", "Open MPI v4.1.4", having({}), ""), Launcher::slurm);
    EXPECT_EQ(choose_launcher("openmpi", "Open MPI v5.0.7", having({}), "/bin/orterun"), Launcher::openmpi5);
    EXPECT_EQ(choose_launcher("openmpi", "MPICH Version: 4.0.2", having({}), "/bin/orterun"), Launcher::openmpi4);
}

}  // namespace
}  // namespace a2ascope
