"""The Markdown files: their links lead somewhere, and they name the options that --help does."""

import os
import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")
# Where an option that stands alone may be another program's.
PAGES_ABOUT_OTHER_PROGRAMS = {"install.md", "performance.md"}
LAUNCHERS_OPTIONS = {"--allow-run-as-root", "--bind-to", "--cpu-bind", "--mca", "--oversubscribe"}


def find_pages():
    for folder, subfolders, files in os.walk(ROOT):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "build", "node_modules", "test-"))]
        yield from (Path(folder, name) for name in files if name.endswith(".md"))


PAGES = sorted(find_pages())


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or []))]


def anchors(page):
    """As GitHub makes them of headings."""
    seen = Counter()
    for before, heading in zip(tokens(page), tokens(page)[1:]):
        if before.type == "heading_open":
            words = "".join(child.content for child in heading.children)
            name = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def local_links(page):
    """Each one's file and anchor."""
    for token in tokens(page):
        if token.type in ("link_open", "image"):
            address = urlsplit(token.attrGet("href") or token.attrGet("src"))
            if not address.scheme:
                yield (page.parent / unquote(address.path)).resolve() if address.path else page, address.fragment


def code_lines(page):
    for token in tokens(page):
        if token.type in ("code_inline", "code_block", "fence"):
            yield from token.content.replace("\\\n", " ").splitlines()


@pytest.fixture(scope="module")
def options_of(a2ascope):
    """By command, from --help. An example there may have a launcher's options, so only the list counts."""
    commands = set(re.findall(r"^  ([a-z]+)  +\S", a2ascope("--help").stdout, re.MULTILINE))
    assert {"run", "report", "place", "tune"} <= commands
    names = re.compile(r"^ {2,6}(?:-\w, *)?(--[a-z][a-z0-9-]*)", re.MULTILINE)
    return {command: set(names.findall(a2ascope(command, "--help").stdout)) for command in commands}


def test_every_link_leads_somewhere():
    links = [(page, *link) for page in PAGES for link in local_links(page)]
    assert len(links) > len(PAGES)
    assert [(str(page), str(file), anchor) for page, file, anchor in links
            if not file.exists() or (anchor and anchor not in anchors(file))] == []


def test_everything_in_docs_is_linked():
    linked = {file for page in PAGES for file, _ in local_links(page) if file != page}
    files = {file for file in (ROOT / "docs").rglob("*") if file.suffix in (".md", ".png", ".svg")}
    assert files - linked == set()


def test_commands_are_shown_with_their_own_options(options_of):
    # From `a2ascope COMMAND`, or a `COMMAND` that starts the code, to the next program or comment.
    use = re.compile(rf"(?:^|a2ascope )({'|'.join(options_of)}) (.*?)(?=a2ascope |[|;&#] |$)")
    shown = {(page.name, command, option) for page in PAGES for line in code_lines(page)
             for command, words in use.findall(line) for option in OPTION.findall(words)}
    assert ("README.md", "run", "--check") in shown
    assert {(page, command, option) for page, command, option in shown if option not in options_of[command]} == set()


def test_options_that_stand_alone_exist(options_of):
    known = set().union(*options_of.values(), LAUNCHERS_OPTIONS, {"--version"})
    named = {(page.name, option) for page in PAGES if page.name not in PAGES_ABOUT_OTHER_PROGRAMS
             for line in code_lines(page) if line.startswith("--") for option in OPTION.findall(line)}
    assert ("report.md", "--stacks") in named
    assert {(page, option) for page, option in named if option not in known} == set()


def test_every_option_is_documented(options_of):
    named = {option for page in PAGES for line in code_lines(page) for option in OPTION.findall(line)}
    taken_for_granted = {"--help", "--output"}  # The pages write the latter as -o.
    assert {(command, option) for command, options in options_of.items()
            for option in options - named - taken_for_granted} == set()


def test_troubleshooting_quotes_the_programs_messages():
    """A row that starts with code quotes one. Single capitals stand for what varies."""
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.cpp"))
    literals = re.sub(r'"\s+"', "", sources)
    quotes = re.findall(r"^\| `([^`]+)`", (ROOT / "docs/troubleshooting.md").read_text(encoding="utf-8"), re.MULTILINE)
    parts = [part.strip(" :,") for quote in quotes for part in re.split(r"\b[A-Z]\b\S*|: ", quote)]
    assert len(parts) > 20
    assert [part for part in parts if part not in literals] == []
