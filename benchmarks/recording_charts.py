#!/usr/bin/env python3
"""Draws the charts of docs/performance.md from the figures that `recording_speed.py --save` wrote."""

import argparse
import json
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from recording_speed import Table

CHARTS = Path(__file__).resolve().parents[1] / "docs" / "charts"
# By a tool's place in the file, a2ascope first. Okabe and Ito's colours, which colour-blind readers tell apart.
COLOURS = ["#0072b2", "#e69f00", "#999999", "#009e73", "#cc79a7", "#56b4e9"]
WIDTH_INCHES = 8.0
INCHES_PER_BAR = 0.21
INCHES_AROUND_BARS = 1.1
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "a2ascope",  # The same figures give the same file.
    "figure.facecolor": "white",  # Opaque, so that a dark page does not hide the text.
    "figure.constrained_layout.h_pad": 0.12,
    "figure.constrained_layout.w_pad": 0.12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "ytick.left": False,
}


def plain(markdown: str) -> str:
    return markdown.replace("`", "")


def draw(table: Table, unit: str, path: Path) -> None:
    """A group of bars for each call, with a gap of one bar between groups."""
    tools = list(next(iter(table.values())))
    pitch = len(tools) + 1
    height = INCHES_AROUND_BARS + INCHES_PER_BAR * pitch * len(table)
    figure = Figure(figsize=(WIDTH_INCHES, height), constrained_layout=True)
    axes = figure.subplots()
    for place, tool in enumerate(tools):
        bars = axes.barh([group * pitch + place for group in range(len(table))], [row[tool] for row in table.values()],
                         height=0.9, color=COLOURS[place % len(COLOURS)], label=plain(tool))
        axes.bar_label(bars, padding=3)
    axes.set_yticks([group * pitch + (len(tools) - 1) / 2 for group in range(len(table))],
                    [plain(call) for call in table])
    axes.invert_yaxis()
    axes.margins(x=0.08, y=0.02)
    axes.set_xlabel(f"{unit} (less is better)")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncol=len(tools), frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, nargs="?", default=CHARTS / "recording.json",
                        help="the charts are written beside this file (default: docs/charts/recording.json)")
    path = parser.parse_args().figures
    figures = json.loads(path.read_text())
    with matplotlib.rc_context(STYLE):
        draw(figures["added_ns"], "Nanoseconds added to a call", path.with_name("recording-time.svg"))
        draw(figures["disk_bytes"], "Bytes on disk for each rank and call", path.with_name("recording-disk.svg"))


if __name__ == "__main__":
    main()
