import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import program_text

from zouroboros.core import program
from zouroboros.core.errors import ZouroborosError


def parse(text):
    return program.parse(text, "program.md")


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("5 minutes", 300), ("5m", 300), ("1h 30min", 5_400), ("`2.5 Hours` (wall clock)", 9_000), ("250 ms", 0.25)],
)
def test_times_carry_their_unit(written, seconds):
    assert parse(program_text(budget=written)).run_seconds == seconds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[
            (program_text(budget=bad), "line 17: Time budget per run")
            for bad in ("300", "5 moons", "0 s", "-1 s", "1,5 h")
        ],
        *[(program_text(experiments=bad), "whole number") for bad in ("0", "2.5", "many", "1.000")],
        *[
            (program_text().replace(f"## {title}", "## Other"), f"`## {title}` is missing")
            for title in program.REQUIRED
        ],
        (program_text(direction="up"), "line 6: direction is 'up'"),
        (program_text(limits="- **Max costs**: 3"), "Did you mean Max cost"),
        (program_text(limits="- **Max durtion**: one hour"), "Did you mean Max duration"),
        (program_text(limits="- **Max cost**: 3 EUR"), "US dollars"),
        (program_text(limits="- **Max experiments**: 3"), "given twice"),
        (program_text(more="## Guard\n`make test`"), "Did you mean `## Guard Command`"),
        (program_text(more="## Metric"), "appears twice"),
        (program_text(more="```"), "never ends"),
        (program_text().replace("- **extract**", "- **note**"), "no extract command"),
        (program_text().replace("`value.sh`", "- a.py\n- b.py"), "exactly one file"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(ZouroborosError, match=re.escape(cause)):
        parse(text)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: re.sub(r"(?m)^##.*|\*\*.*\*\*", lambda found: found[0].upper(), text),
        lambda text: text.replace("**:", ":**").replace("\n- ", "\n* "),
        lambda text: (
            text.replace("**", "").replace("`value.sh`", "value.sh").replace("```sh\n", "").replace("```\n", "")
        ),
        lambda text: text.replace("- judge.sh", "- `./judge.sh` — the judge (see `docs`)") + "## Setup\nNone.\n",
        lambda text: text.replace("`value.sh`", "`value.sh` (the only one)\n\n- Keep its name"),
        lambda text: text.replace("## Read", "### Read").replace("```sh\n", "").replace("```\n", "It prints a size.\n"),
        lambda text: text.replace("per run**: 20 seconds", "per run (seconds)**: 20"),
    ],
)
def test_a_program_as_people_write_it_reads_the_same(tmp_path, rewrite):
    (tmp_path / "program.md").write_bytes(rewrite(program_text()).encode())
    assert program.load(tmp_path / "program.md") == parse(program_text())


def test_other_constraints_and_sections_become_notes():
    parsed = parse(program_text(limits="- Never use numpy\n- **Memory**: 4 GB", more="## Guardrails\nBe careful"))
    assert parsed.notes.splitlines() == ["Be careful", "Never use numpy", "**Memory**: 4 GB"]


def test_a_heading_inside_a_command_is_part_of_it():
    assert parse(program_text(run="## step one\nmake")).run == "## step one\nmake"


@given(
    st.lists(
        st.sampled_from(program_text(more="## Stagnation").splitlines()) | st.text("#`*-: 5ms\n", max_size=9),
        max_size=30,
    )
)
def test_any_text_parses_or_is_explained(lines):
    try:
        assert parse(program_text() + "\n".join(lines)).run_seconds > 0
    except ZouroborosError as error:
        assert str(error).startswith("program.md")
