"""The installed tree, the .deb and the source archive, all made from the build that is under test."""

import re
import shutil
import tarfile
from pathlib import Path

import pytest

from harness import settings
from harness.expected import exchange
from harness.jobs import run
from harness.profile import PROFILE, finished_profile

SOURCE = settings.EXAMPLES.parent
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (settings.BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))

on_debian = pytest.mark.skipif(not shutil.which("dpkg-shlibdeps") or not CACHE["CLI11_DIR"].startswith("/usr/"),
                               reason="packages are made from Debian's libraries")


def make_package(configuration, pattern):
    # Told that the build was make's, CPack would bring it up to date first.
    run([CACHE["CMAKE_CPACK_COMMAND"], "--config", settings.BUILD / configuration, "-B", Path("packages").resolve(),
         "-D", "CPACK_CMAKE_GENERATOR=Ninja"]).succeeded()
    (package,) = Path("packages").glob(pattern)
    return package


def assert_records_and_shows(mpi, prefix):
    program = prefix.resolve() / "bin/a2ascope"
    job = mpi.run(2, [program, "run", "-o", PROFILE, mpi.build("children.c")])
    finished_profile(job).assert_calls([exchange(range(2), 1), exchange(range(2), 2)])
    assert "exchange_on" in run([program, "report", PROFILE]).succeeded().stdout
    run([program, "plot", PROFILE, "-o", "map.png"]).succeeded()
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")


def test_a_moved_tree_is_whole_and_does_not_use_the_build(any_mpi):
    run([settings.CMAKE, "--install", settings.BUILD, "--prefix", Path("prefix").resolve()]).succeeded()
    tree = Path(shutil.move("prefix", "moved"))
    assert_records_and_shows(any_mpi, tree)
    for name in ("bash-completion/completions/a2ascope", "zsh/site-functions/_a2ascope", "doc/a2ascope/LICENSE",
                 "fish/vendor_completions.d/a2ascope.fish", "doc/a2ascope/docs/record.md"):
        assert (tree / "share" / name).is_file()
    for binary in [tree / "bin/a2ascope", *tree.glob("lib/a2ascope/*")]:
        assert str(settings.BUILD) not in run(["readelf", "-d", binary]).succeeded().stdout

    shutil.rmtree(tree / "lib")
    failed = run([tree / "bin/a2ascope", "report", PROFILE])
    assert "moved/lib/a2ascope/liba2ascope-commands.so" in failed.stderr and not failed.stdout


@on_debian
def test_the_deb(any_mpi):
    package = make_package("CPackConfig.cmake", "a2ascope_*.deb")
    depends, suggests = (run(["dpkg-deb", "--field", package, field]).succeeded().stdout
                         for field in ("Depends", "Suggests"))
    for library in ("libc6", "libdw1", "libfmt", "libfreetype6", "libpng16", "libscotch", "libssl", "libzstd1"):
        assert library in depends
    assert "mpi" not in depends
    assert all(f"lib{name}" in suggests for name in settings.COMPILERS)

    run(["dpkg-deb", "--extract", package, "root"]).succeeded()
    assert [path.name for path in Path("root").iterdir()] == ["usr"]
    assert_records_and_shows(any_mpi, Path("root/usr"))
    assert Path("root/usr/share/zsh/vendor-completions/_a2ascope").is_file()
    manual = Path("root/usr/share/doc/a2ascope")
    assert (manual / "copyright").read_text() == (SOURCE / "LICENSE").read_text()
    for name, word in [("font", "font"), ("page", "preact"), ("cli11", "cli11"), ("nlohmann-json", "lohmann"),
                       ("xxhash", "xxhash")]:
        assert word in (manual / f"licences/{name}.txt").read_text().lower()


@on_debian
@pytest.mark.skipif(not (SOURCE / ".git").exists(), reason="the archive is made from a clone")
def test_the_source_archive_has_the_tracked_files_and_needs_no_npm():
    with tarfile.open(make_package("CPackSourceConfig.cmake", "a2ascope-*.tar.gz")) as archive:
        files = {member.name.split("/", 1)[1] for member in archive if member.isfile()}
        archive.extractall("unpacked")
    tracked = run(["git", "-C", SOURCE, "ls-files"]).succeeded().stdout.splitlines()
    assert files == {*tracked, "prebuilt/page.js", "prebuilt/font.ttf", "prebuilt/font.txt"}
    (source,) = Path("unpacked").resolve().iterdir()
    assert (source / "examples/demo").stat().st_mode & 0o111

    configured = run([settings.CMAKE, "-S", source, "-B", "build", "-DA2ASCOPE_NPM=/bin/false",
                      "-DA2ASCOPE_MPI_COMPILERS=", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]).succeeded()
    assert configured.stderr == ""
    run([settings.CMAKE, "--build", "build", "--target", "page"]).succeeded()
    commands = Path("build/compile_commands.json").read_text()
    assert f"{source}/prebuilt/page.js" in commands and " -O3 " in commands
    assert f"A2ASCOPE_FONT:FILEPATH={source}/prebuilt/font.ttf" in Path("build/CMakeCache.txt").read_text()


def test_configuring_names_everything_that_is_missing():
    configured = run([settings.CMAKE, "-S", SOURCE, "-B", "build", "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON",
                      "-DA2ASCOPE_FONT=/absent.ttf"])
    assert re.findall(r"\(Debian: (.*)\)", configured.stderr) == ["libfmt-dev", "fonts-liberation2"]

    configured = run([settings.CMAKE, "-B", "build", "-S", SOURCE, "-U", "*FIND_PACKAGE_fmt", "-U", "A2ASCOPE_FONT",
                      "-DA2ASCOPE_MPI_COMPILERS=/absent/mpicc"])
    assert "/absent/mpicc" in configured.stderr and "Configuring incomplete" in configured.stdout
