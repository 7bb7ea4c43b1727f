"""The manual's links lead somewhere, and the commands that it quotes exist."""

import re
import shlex
from pathlib import Path

import click
import pytest

from zouroboros.interfaces.cli import cli

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        text = (page.parent / name if name else page).read_text()
        headings = [
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)
        ]
        assert not anchor or anchor in headings


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_quoted_commands_and_their_flags_exist(page):
    for line in re.findall(r"(?m)(?:^|`)zouroboros ([a-z][^`\n]*)", page.read_text()):
        words, command = shlex.split(line.partition("&&")[0], comments=True), cli
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(None, words.pop(0))
            assert command, line
        flags = {flag for parameter in command.params for flag in parameter.opts + parameter.secondary_opts}
        assert {word for word in words if re.fullmatch(r"--?[a-z][\w-]*", word)} <= flags, line
