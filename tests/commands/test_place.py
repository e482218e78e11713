"""`place` on small imports, whose best placement is plain, and on collective_profiler's data sets."""

import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

import import_folders
from conftest import PROGRAM
from import_folders import KINDS, Call, Communicator, host_of, pairs_of, summed_pairs, write_folder

RANKS = 8
PAIR_BYTES = 4000
LAUNCHERS = ("openmpi4", "openmpi5", "slurm", "mpich", "intel", "cray")
# Two hosts of four ranks, each of which was free to run on every CPU.
UNBOUND = Path(__file__).parent / "profiles/version-1-exact.a2a"


def write_pairs(name, kinds=KINDS):
    """Hosts of two ranks, each of which talks only to the rank four further on."""
    counts = [[PAIR_BYTES // 4 * (abs(one - other) == 4) for other in range(RANKS)] for one in range(RANKS)]
    world = Communicator(list(range(RANKS)), {0: Call(counts, [100] * RANKS, [0] * RANKS)})
    return write_folder(Path(name), RANKS, [world], kinds)


def host_file(text):
    Path("hosts").write_text(text)
    return "--hostfile", "hosts"


def busiest_node_bytes(pairs, hosts):
    loads = Counter()
    for (sender, receiver), size in pairs.items():
        if hosts[sender] != hosts[receiver]:
            loads["out", hosts[sender]] += size
            loads["in", hosts[receiver]] += size
    return max(loads.values(), default=0)


def hosts_by_rank(result, key="host"):
    assert [entry["rank"] for entry in result["placement"]] == list(range(result["ranks"]))
    return [entry[key] for entry in result["placement"]]


def hosts_in_file(launcher, text, nodes):
    if launcher.startswith("openmpi"):
        return [re.match(rf"rank {rank}=(\S+)", line)[1] for rank, line in enumerate(text.splitlines())]
    if launcher == "cray":
        host_of_rank = {int(rank): node for node, line in zip(nodes, text.split()) for rank in line.split(",")}
        return [host_of_rank[rank] for rank in range(len(host_of_rank))]
    lines = [line.partition(":") for line in text.splitlines()]
    return [name for name, _, count in lines for _ in range(int(count or 1))]


@pytest.fixture(autouse=True)
def outside_slurm(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def place(a2ascope):
    return lambda *arguments: json.loads(a2ascope("place", *arguments, "--json").stdout)


@pytest.fixture
def pairs(empty_folder):
    return write_pairs("pairs")


def test_partners_come_together_on_the_recorded_hosts(a2ascope, place, pairs):
    result = place(pairs)
    hosts = hosts_by_rank(result)
    assert hosts[:4] == hosts[4:] and set(Counter(hosts).values()) == {2}
    assert hosts_by_rank(result, "host_before") == [host_of(rank) for rank in range(RANKS)]
    assert (result["before"]["bottleneck_bytes"], result["after"]["bottleneck_bytes"]) == (2 * PAIR_BYTES, 0)
    assert [caveat["kind"] for caveat in result["caveats"]] == ["imported"]
    assert result == place(pairs)

    text = a2ascope("place", pairs).stdout
    assert re.search(r"node03 +before +2 +0 B +7.81 KiB +7.81 KiB.*\n +after +2 +7.81 KiB +0 B +0 B", text)
    assert "Predicted gain" in text and "no point-to-point" in text and "Add -o FILE" in text
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_each_file_holds_the_placement_on_unequal_new_hosts(a2ascope, place, pairs, launcher):
    options = [*host_file("big slots=5\nsmall:3\n"), "--launcher", launcher, "-o", "my file"]
    result = place(pairs, *options)
    hosts = hosts_by_rank(result)
    assert Counter(hosts) == {"big": 5, "small": 3}
    assert hosts_in_file(launcher, Path("my file").read_text(), ["big", "small"]) == hosts
    assert (result["baseline"], result["predicted_gain"]) == ("block", 3)
    assert result["after"]["bottleneck_bytes"] == busiest_node_bytes(summed_pairs(pairs), hosts) == PAIR_BYTES
    assert a2ascope("place", pairs, *options).stdout.splitlines()[-1].strip() == result["launch_line"]


@pytest.mark.parametrize("name", ["it's $(touch hacked) *", "-a\nb\x1b[2J", "größe"])
def test_a_shell_reads_the_launch_line_as_meant(place, pairs, name):
    line = place(pairs, "--launcher", "intel", f"--output={name}")["launch_line"]
    shown = subprocess.run(["bash", "-c", f"mpiexec() {{ printf '%s\\0' \"$@\"; }}; {line}"], capture_output=True)
    option, path, *rest = shown.stdout.decode().split("\0")[:-1]
    assert (option, rest) == ("-machinefile", ["-n", "8", "/opt/my app"])
    assert Path(path) == Path(name) and Path(name).exists() and not path.startswith("-")
    assert line.isprintable() and not Path("hacked").exists()


def test_a_slurm_job_supplies_hosts_and_launcher(a2ascope, place, pairs, monkeypatch):
    for name, value in {"JOB_ID": "1", "JOB_NODELIST": "n[09-10],gpu1", "JOB_CPUS_PER_NODE": "64(x3)",
                        "TASKS_PER_NODE": "2(x2),4"}.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    result = place(pairs, "-o", "list")
    assert Counter(Path("list").read_text().split()) == {"n09": 2, "n10": 2, "gpu1": 4}
    assert result["launch_prefix"] == "SLURM_HOSTFILE=list srun -n 8 -N 3 --distribution=arbitrary"
    assert place(pairs, "--recorded-hosts")["hosts_from"] == "recorded"


def slots(result):
    return [host["slots"] for host in result["hosts"]]


@pytest.mark.parametrize("cpus, tasks, options, expected", [
    ("4(x4)", "1(x4)", [], [2, 2, 2, 2]),
    ("4(x4)", "4(x4)", [], [2, 2, 2, 2]),
    ("8(x2),1(x2)", "1(x4)", [], [3, 3, 1, 1]),
    ("8(x4)", "4(x4)", [], [4, 4, 4, 4]),
    ("4(x4)", "1(x4)", ["--cores-per-rank", 1], [4, 4, 4, 4]),
])
def test_slurms_cpus_are_not_packed_with_ranks(place, pairs, monkeypatch, cpus, tasks, options, expected):
    for name, value in {"JOB_NODELIST": "n[1-4]", "JOB_CPUS_PER_NODE": cpus, "TASKS_PER_NODE": tasks}.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert slots(place(pairs, *options)) == expected


def test_spare_slots_are_not_for_ranks_that_may_have_threads(place, pairs):
    hosts = host_file("a:8\nb:8\n")
    assert slots(place(UNBOUND, *hosts)) == [4, 4]
    assert slots(place(UNBOUND, *hosts, "--cores-per-rank", 1)) == slots(place(pairs, *hosts)) == [8, 8]


@pytest.mark.parametrize("objective", ["bottleneck", "side-by-side"])
def test_a_pencil_transpose_is_promised_what_it_gains_side_by_side(a2ascope, place, monkeypatch, objective):
    monkeypatch.setattr(import_folders, "host_of", lambda rank: f"node{rank // 4}")
    rows = [list(range(first, first + 16)) for first in range(0, 64, 16)]
    groups = [Communicator(list(ranks), {number: Call([[1600 // size] * size] * size, [500] * size, [0] * size)})
              for number, size, lines in ((0, 16, rows), (1, 4, zip(*rows))) for ranks in lines]
    pencils = write_folder(Path("pencils"), 64, groups)
    result = place(pencils, "--objective", objective)

    def gain(calls):
        before, after = (sum(busiest_node_bytes(pairs_of(call), hosts_by_rank(result, key)) for call in calls)
                         for key in ("host_before", "host"))
        return before / after

    side_by_side, in_turn = gain([groups]), gain([[group] for group in groups])
    assert in_turn > 1.2 * side_by_side > 1.2
    assert result["predicted_side_by_side_gain"] == pytest.approx(side_by_side, rel=1e-4)
    assert result["predicted_gain"] == pytest.approx(in_turn if objective == "bottleneck" else side_by_side, rel=1e-4)
    assert result["predicted_saving_per_rank_ns"] == pytest.approx(1e6 * (1 - 1 / side_by_side), rel=1e-4)
    text = a2ascope("place", pencils, "--objective", objective).stdout
    assert f"{side_by_side:.2f}x if communicators work side by side" in text
    assert (f"{in_turn:.2f}x if they take turns" in text) == (objective == "bottleneck")


@pytest.mark.parametrize("text", ["a,5\nb,3\n", "\ufeff# name,count\r\na , 5 # big\r\n\r\nb, 3"])
def test_a_number_after_a_comma_is_slots(place, pairs, text):
    assert {host["name"]: host["slots"] for host in place(pairs, *host_file(text))["hosts"]} == {"a": 5, "b": 3}


@pytest.mark.parametrize("text, message", [
    ("a:8\n4\n", "hosts:2: '4' is not a host name"),
    ("a,4,b,4\n", "'4' is not a host name"),
    ("a,4.5\n", "found '4.5'"),
    ("name,count\na,8\n", "heading"),
    ("a slots=4\na.dom slots=4\n", "'a' and 'a.dom' are one host"),
    ("a.dom:4\nme@A:4\n", "'a.dom' and 'me@A' are one host"),
    ("a:4\nme@a:4\n", "'a' and 'me@a' are one host"),
])
def test_no_host_is_invented(a2ascope, pairs, text, message):
    assert message in a2ascope("place", pairs, *host_file(text), status=1).stderr


def test_slurm_gets_the_names_that_it_knows(a2ascope, place, monkeypatch):
    monkeypatch.setattr(import_folders, "host_of", lambda rank: f"n{rank // 4}.site")
    recorded = write_pairs("recorded")
    place(recorded, "--launcher", "slurm", "-o", "list")
    assert set(Path("list").read_text().split()) == {"n0", "n1"}
    assert " -w n0,n1 " in place(recorded, "--launcher", "cray", "-o", "list")["launch_line"]
    place(recorded, *host_file("m.e@a:4\n10.0.0.1:2\na-ib.site:2\n"), "--launcher", "slurm", "-o", "list")
    assert set(Path("list").read_text().split()) == {"a", "10.0.0.1", "a-ib.site"}

    monkeypatch.setattr(import_folders, "host_of", lambda rank: f"n.rack{rank // 4}")
    assert "for one node" in a2ascope("place", write_pairs("racks"), "--launcher", "slurm", "-o", "-", status=1).stderr


@pytest.mark.parametrize("options, binding, srun, intel", [
    (["--bind", "core"], "core", "--cpu-bind=cores", "I_MPI_PIN_DOMAIN=core"),
    (["--cores-per-rank", 2], "core", "-c 2 --cpu-bind=cores", "I_MPI_PIN_DOMAIN=2:compact"),
    (["--sockets", 2], "socket", "--cpu-bind=sockets", "I_MPI_PIN_DOMAIN=socket"),
    (["--bind", "none"], "none", "--cpu-bind=none", "I_MPI_PIN=off"),
])
def test_the_launch_line_binds_and_claims_no_sockets(place, pairs, options, binding, srun, intel):
    for launcher in ("slurm", "cray", "intel"):
        result = place(pairs, *options, "--launcher", launcher, "-o", "list")
        prefix = result["launch_prefix"]
        assert prefix.startswith(f"{intel} mpiexec") if launcher == "intel" else prefix.endswith(srun)
        assert result["binding"] == binding
        assert {result["after"]["cross_socket_bytes"], *(entry["socket"] for entry in result["placement"])} == {None}


def test_open_mpi_carries_sockets_and_mpich_says_when_it_binds(place, pairs):
    result = place(pairs, "--sockets", 2, "--launcher", "openmpi4", "-o", "list")
    assert {entry["socket"] for entry in result["placement"]} == {0, 1}
    for launcher, binding in (("mpich", "none"), ("mpich5", "socket")):
        result = place(pairs, "--sockets", 2, "--launcher", launcher, "-o", "list")
        assert result["binding"] == binding and result["launch_prefix"].endswith(f"-bind-to {binding}")


@pytest.mark.parametrize("target", ["/dev/stderr 2>>log", "/dev/fd/7 7>>log", "/proc/self/fd/7 7>>log", "link 7>>log",
                                    "log >>log", "log 2>>log"])
@pytest.mark.parametrize("command", ["place pairs --launcher slurm", "export pairs --format mtx"])
def test_output_to_an_open_log_is_added_to_it(a2ascope, pairs, command, target):
    Path("log").write_text("earlier\n")
    Path("link").symlink_to("/dev/fd/7")
    subprocess.run(["bash", "-c", f'"$0" {command} -o {target}', PROGRAM], capture_output=True, check=True)
    assert Path("log").read_text() == "earlier\n" + a2ascope(*command.split(), "-o", "-").stdout


def test_a_run_on_one_host_is_told_how_to_plan_for_more(a2ascope, pairs, monkeypatch):
    monkeypatch.setattr(import_folders, "host_of", lambda rank: "laptop")
    assert "--hostfile" in a2ascope("place", write_pairs("alone")).stdout
    assert "--hostfile" not in a2ascope("place", pairs, "--launcher", "SRUN", "-o", "list").stdout


def test_an_import_without_hosts_needs_a_host_file(a2ascope, place):
    folder = write_pairs("homeless", [kind for kind in KINDS if kind != "locations"])
    assert "--hostfile" in a2ascope("place", folder, status=1).stderr
    assert Counter(hosts_by_rank(place(folder, *host_file("a\nb\n")))) == {"a": 4, "b": 4}


def test_the_file_can_go_to_standard_output_and_the_hosts_come_from_a_pipe(pairs):
    done = subprocess.run([PROGRAM, "place", pairs, "--hostfile", "/dev/stdin", "--launcher", "slurm", "-o", "-"],
                          input="one:8\n", capture_output=True, text=True)
    assert done.stdout == "one\n" * RANKS and "srun" in done.stderr


@pytest.mark.parametrize("arguments, message", [
    (["--hostfile", "hosts", "-o", "kept"], "8 ranks, but the host file has room for only 7 on 2 hosts"),
    (["--hostfile", "absent", "-o", "kept"], "cannot read absent: No such file"),
    (["--hostfile", "pairs", "-o", "kept"], "cannot read pairs: Is a directory"),
    (["--hostfile", "/dev/zero", "-o", "kept"], "larger than a host file may be"),
    (["--hostfile", "hosts", "-o", "hosts"], "over the host file"),
    (["-o", "pairs/new"], "profile's own folder"),
    (["-o", "absent/new"], "cannot write absent/new"),
    (["-o", "a:b", "--launcher", "openmpi5"], "whose name has ':'"),
    (["-o", "-", "--json"], "cannot both"),
])
def test_a_refusal_names_its_cause_and_harms_no_file(a2ascope, pairs, arguments, message):
    host_file("a:4\nb:3\n")
    Path("kept").write_text("old")
    assert message in a2ascope("place", pairs, *arguments, status=1).stderr
    assert (Path("kept").read_text(), Path("hosts").read_text()) == ("old", "a:4\nb:3\n")
    assert sorted(os.listdir()) == ["hosts", "kept", "pairs"]


@pytest.mark.parametrize("name, nodes, gain", [("wrf-160", 4, 26.3), ("niagara-unbalanced", 8, 2.28)])
def test_real_runs_gain_what_is_known_to_be_possible(place, data_set, name, nodes, gain):
    result = place(data_set(name), *host_file(f"new[1-{nodes}] slots={160 // nodes}"))
    assert set(Counter(hosts_by_rank(result)).values()) == {160 // nodes}
    assert result["predicted_gain"] > gain
