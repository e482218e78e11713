"""Finding the marked lines of the test programs in a profile's call sites."""

from pathlib import Path

from . import settings


def marked_line(source, mark):
    lines = (settings.PROGRAMS / source).read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if line.endswith(f" site: {mark}")]
    return source, number


def place(frame):
    return Path(frame.get("file") or "").name, frame.get("line")


def sites_of(profile, operation):
    return [site for site in profile.report["call_sites"] if site["operation"] == operation]
