"""`a2ascope plot`, by the pixels and texts of its pictures."""

import base64
import io
import random
import re
import shutil
from bisect import bisect_left, bisect_right
from collections import Counter
from math import isqrt
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor

from import_folders import KINDS, Call, Communicator, count_block, summed_pairs, write_folder

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
SVG = "{http://www.w3.org/2000/svg}"
RECORDED = Path(__file__).parent / "profiles/version-1-exact.a2a"
# The counts of `profile_of`'s ints, by sender. In decades: yellow, orange, green and red.
LOPSIDED = [[0, 1, 0, 0], [0, 0, 0, 10], [100, 0, 0, 0], [1000, 0, 0, 0]]


def profile_of(*matrices, ranks=None, world=None, kinds=KINDS):
    size = len(matrices[0])
    calls = {number: Call(counts, [1] * size, [0] * size) for number, counts in enumerate(matrices)}
    return write_folder(Path("job"), world or size, [Communicator(ranks or list(range(size)), calls)], kinds)


def colours_of(a2ascope, values, *options):
    """Plots a pattern that holds each of `values` once, and returns their colours."""
    side = isqrt(len(values) - 1) + 1
    cells = list(values) + [0] * (side * side - len(values))
    counts = [cells[sender * side:][:side] for sender in range(side)]
    folder = profile_of(counts, kinds=("summary",))
    (folder / "send-counters.job0.rank0.txt").write_text(count_block([0], counts, type_size=1))
    a2ascope("plot", folder, "--pattern", 1, "--cells-only", *options, "-o", "cells.png")
    shutil.rmtree(folder)
    image = Image.open("cells.png")
    assert image.size == (side, side)
    return [image.getpixel(divmod(index, side)) for index in range(len(values))]


def around_every_edge(index_of, least, most):
    edges = [least + bisect_left(range(least, most + 1), index, key=index_of) for index in range(256)]
    return sorted({least, most} | {value for edge in edges for value in (edge - 1, edge) if least <= value <= most})


def painted_cells(image):
    return {(x, y): image.getpixel((x, y)) for x in range(image.width) for y in range(image.height)
            if image.getpixel((x, y)) != WHITE}


def texts_of(path):
    return [text.text for text in ElementTree.parse(path).iter(SVG + "text")]


def first_image_of(path):
    link = next(ElementTree.parse(path).iter(SVG + "image")).get("{http://www.w3.org/1999/xlink}href")
    return Image.open(io.BytesIO(base64.b64decode(link.removeprefix("data:image/png;base64,"), validate=True)))


@pytest.fixture
def palette(a2ascope):
    colours = colours_of(a2ascope, [4096 * index + 2048 for index in range(256)], "--scale", "linear")
    assert len(set(colours) - {WHITE}) == 256 and colours[-1] == BLACK
    return colours


def test_decades_have_the_named_colours(a2ascope):
    names = {0: "white", 1: "yellow", 10: "yellow", 11: "orange", 100: "orange", 101: "green", 1000: "green",
             1001: "red", 10_000: "red", 10_001: "purple", 100_000: "purple", 100_001: "brown", 1_000_000: "brown",
             1_000_001: "black", 2_000_000_000: "black"}
    assert colours_of(a2ascope, list(names), "--scale", "decades") == [ImageColor.getrgb(n) for n in names.values()]


def fitted_log_index(value, least, most):
    """The largest index with (most / least) ^ (index / 256) <= value / least, in whole numbers."""
    power = value ** 256
    return bisect_right(range(256), power, key=lambda index: most ** index * least ** (256 - index)) - 1


@pytest.mark.parametrize("options, least, most, index_of", [
    (["--scale", "linear"], 1, 1 << 30, lambda value: min(value // 4096, 255)),
    # 1.6 * log2(value) * 8 is log2(value ^ 64) / 5, which needs no floating point.
    (["--scale", "log"], 1, 1 << 30, lambda value: max(0, min(((value ** 64).bit_length() - 1) // 5 - 1, 255))),
    (["--scale", "linear", "--fit"], 777, 99_999, lambda value: min(256 * (value - 777) // (99_999 - 777), 255)),
    (["--scale", "log", "--fit"], 3, 3 << 16, lambda value: fitted_log_index(value, 3, 3 << 16)),
    ([], 10, 100_000, lambda value: fitted_log_index(value, 10, 100_000)),
])
def test_both_sides_of_every_edge(a2ascope, palette, options, least, most, index_of):
    values = around_every_edge(index_of, least, most)
    assert colours_of(a2ascope, values, *options) == [palette[index_of(value)] for value in values]


def test_quantile_gives_each_colour_an_equal_share(a2ascope, palette):
    values = random.Random(1).sample(range(1, 10**9), 3 * 256)
    colours = dict(zip(values, colours_of(a2ascope, values, "--scale", "quantile")))
    assert [colours[value] for value in sorted(values)] == [colour for colour in palette for _ in range(3)]


@pytest.mark.parametrize("name, read", [("map.PNG", Image.open), ("map.Svg", first_image_of)])
def test_x_is_the_sender_and_y_the_receiver(a2ascope, name, read):
    def cells(*options):
        a2ascope("plot", "job", "--pattern", 1, "--scale", "decades", "--cells-only", *options, "-o", name)
        return read(name).size, painted_cells(read(name))

    profile_of(LOPSIDED, ranks=[1, 2, 3, 5], world=7)
    yellow, orange, green, red = map(ImageColor.getrgb, ("yellow", "orange", "green", "red"))
    assert cells() == ((7, 7), {(1, 2): yellow, (2, 5): orange, (3, 1): green, (5, 1): red})
    assert cells("--members") == ((4, 4), {(0, 1): yellow, (1, 3): orange, (2, 0): green, (3, 0): red})
    assert cells("--by-host") == ((4, 4), {(0, 1): yellow, (1, 2): orange, (1, 0): green, (2, 0): red})


def test_a_figure_has_the_same_cells_in_both_formats(a2ascope):
    profile_of(LOPSIDED)
    for name in ("map.png", "map.svg"):
        a2ascope("plot", "job", "--sum", "--scale", "decades", "--size", 600, "-o", name)
    png, cells = Image.open("map.png"), first_image_of("map.svg")
    left, top, *size = map(int, ElementTree.parse("map.svg").getroot().get("viewBox").split())
    assert png.size == tuple(size) and cells.size == (600, 600)
    names = {(0, 1): "yellow", (1, 3): "orange", (2, 0): "green", (3, 0): "red"}
    for sender in range(4):
        for receiver in range(4):
            x, y = 150 * sender + 20, 150 * receiver + 20
            colour = ImageColor.getrgb(names.get((sender, receiver), "white"))
            assert cells.getpixel((x, y)) == png.getpixel((x - left, y - top)) == colour
    assert min(png.convert("L").crop((0, 0, 300, 45)).getdata()) < 60, "the title is drawn"
    texts = Counter(texts_of("map.svg"))
    assert texts["node01"] == texts["3"] == 2
    # The last two are the most that a rank sent and received.
    assert {"Sum of all patterns", "Sender rank", "Receiver rank", "11–100 B", "3.91 KiB", "4.30 KiB"} <= set(texts)


def test_the_sum_has_weights_and_a_shared_legend_spans_all_patterns(a2ascope, palette):
    def cells(*options):
        a2ascope("plot", "job", "--cells-only", "--scale", "linear", "--fit", *options, "-o", "map.png")
        return painted_cells(Image.open("map.png"))

    common, rare = [[0, 1], [65, 0]], [[257, 0], [0, 0]]
    profile_of(common, common, rare)
    assert cells("--pattern", 1) == {(0, 1): palette[0], (1, 0): palette[255]}
    assert cells("--pattern", 1, "--shared-legend") == {(0, 1): palette[0], (1, 0): palette[64]}
    assert cells("--sum") == {(0, 1): palette[0], (1, 0): palette[128], (0, 0): palette[255]}


@pytest.mark.parametrize("choice", [["--point-to-point"], ["--op", "MPI_Alltoallv"], ["--pattern", 2]])
def test_a_recorded_profile_has_cells_where_its_export_has(a2ascope, choice):
    a2ascope("plot", RECORDED, *choice, "--cells-only", "-o", "map.png")
    lines = a2ascope("export", RECORDED, *choice, "--format", "mtx", "-o", "-").stdout.splitlines()
    pairs = [line.split() for line in lines if not line.startswith("%")][1:]
    assert pairs and set(painted_cells(Image.open("map.png"))) == {(int(x) - 1, int(y) - 1) for x, y, _ in pairs}


def test_any_bytes_in_a_name_stay_text(a2ascope):
    hosts = next(profile_of(LOPSIDED).glob("*locations*"))
    hosts.write_bytes(hosts.read_bytes().replace(b"node00", b"<a>&\"'").replace(b"node01", b"\x01\xff\xef\xbf\xbf"))
    for name in ("map.png", "map.svg"):
        a2ascope("plot", "job", "--title", "</text><script>\n]]>", "-o", name)
    assert {"<a>&\"'", "?\ufffd?", "</text><script> ]]>"} <= set(texts_of("map.svg"))


def test_an_empty_map_says_why(a2ascope):
    result = a2ascope("plot", RECORDED, "--op", "MPI_Ineighbor_alltoallw", "-o", "map.svg")
    assert "warning: the map is empty" in result.stderr
    assert {"No all-to-all calls were found", "No bytes were sent."} <= set(texts_of("map.svg"))


@pytest.mark.parametrize("kinds, options, cause", [
    (KINDS, ["-o", "map.pdf"], ".png or .svg"),
    (KINDS, ["--scale", "rainbow", "-o", "map.png"], "decades, linear, log and quantile"),
    (KINDS, ["--pattern", 2, "-o", "map.png"], "only pattern 1"),
    (KINDS, ["--point-to-point", "-o", "map.png"], "does not record point-to-point"),
    (KINDS, ["-o", "job/map.png"], "profile's own folder"),
    (("summary", "send"), ["--by-host", "-o", "map.png"], "does not say where ranks ran"),
    (("summary", "execution", "locations"), ["-o", "map.png"], "has no counts"),
])
def test_a_refusal_names_its_cause_and_writes_nothing(a2ascope, kinds, options, cause):
    profile_of(LOPSIDED, kinds=kinds)
    assert cause in a2ascope("plot", "job", *options, status=1).stderr
    assert not list(Path().rglob("map*"))


def test_cells_only_has_a_limit_and_a_figure_has_none(a2ascope):
    profile_of(LOPSIDED, world=32_769)
    assert "at most 32,768" in a2ascope("plot", "job", "--cells-only", "-o", "map.png", status=1).stderr
    a2ascope("plot", "job", "-o", "map.svg")
    assert any("largest of 128 × 128 pairs" in text for text in texts_of("map.svg"))


def test_wrf(a2ascope, data_set):
    a2ascope("import", data_set("wrf-160"), "-o", "wrf.a2a")
    a2ascope("plot", "wrf.a2a", "--sum", "--cells-only", "-o", "map.png")
    cells = painted_cells(Image.open("map.png"))
    assert set(cells) == set(summed_pairs("wrf.a2a")) and len(set(cells.values())) > 100


def test_the_line_between_hosts_hides_no_small_cell(a2ascope):
    counts = [[0] * 480 for _ in range(480)]
    for sender in range(480):
        counts[sender][7] = 100  # Crosses every line between senders.
    folder = profile_of(counts)
    for path in folder.glob("*locations*"):  # Four hosts, in order.
        path.write_text(re.sub(r"Rank (\d+): .*", lambda at: f"Rank {at[1]}: n{int(at[1]) // 120}", path.read_text()))
    a2ascope("plot", folder, "--scale", "decades", "--size", 512, "-o", "map.png")
    image = Image.open("map.png").convert("RGB")
    green = ImageColor.getrgb("green")
    lines = (bytes(image.getpixel((x, y)) == green for x in range(image.width)) for y in range(image.height))
    assert any(bytes([1] * 480) in line for line in lines)


def test_cells_of_different_colours_never_read_alike(a2ascope):
    a2ascope("plot", profile_of([[400_000, 400_001], [400_002, 400_000]]), "-o", "map.svg")
    assert texts_of("map.svg").count("1,600,000 B") == 3  # Two cells, and the legend.
