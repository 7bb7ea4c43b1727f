"""The seed format."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.core import seed
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.seed import Criterion, Seed

START = "goal: Add sums\nacceptance_criteria:\n"
ORIGINAL = """\
# Seed Specification

id: "seed-0a1b2c3d"
created: "2026-03-01T10:00:00.000Z"
status: draft
goal: "Add a "quiet" mode"
acceptance_criteria:
  - "Nothing is printed"
ontology:
  name: "Mode"
  fields:
    - name: id
      type: string
implementation_order:
  - phase: 1
    tasks: [Add the flag]
    files: [cli.ts]
"""


def loaded(text):
    Path("seed.yaml").write_text(text)
    return seed.load(Path("seed.yaml"))


@pytest.mark.parametrize(
    ("item", "meant"),
    [
        ("1.10", Criterion("1.10")),
        ("no", Criterion("no")),
        ("GET /health: returns 200", Criterion("GET /health: returns 200")),
        ("Fixes bug #12", Criterion("Fixes bug #12")),
        ("Fixes it  # soon", Criterion("Fixes it")),
        ("{text: 404, check: true}", Criterion("404", "true")),
        ("text: a\n    check: ! grep -q x y", Criterion("a", "! grep -q x y")),
        ("text: a\n    check: [ -f x ]", Criterion("a", "[ -f x ]")),
    ],
)
def test_yaml_traps_are_read_as_meant(item, meant):
    assert loaded(f"{START}  - {item}\n").criteria == [meant]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no goal"),
        ("- a", "must be a mapping"),
        ("goal: a\nacceptance_criteria: []", "line 2: acceptance_criteria is empty"),
        ("goal: a\nacceptance_criteria: works", "must be a list"),
        (
            START + "  - text: a\n    chek: b",
            "line 3: acceptance_criteria, item 1 has the unknown key chek. Did you mean",
        ),
        (START + "  - text: a\n    check:", "item 1, check is empty"),
        (START + "  - check: b", "has no text"),
        (START + "  - text: a: b", "line 3 is not valid YAML.*single quotes"),
        (START + "  - a\nconstraint: [b]", "Did you mean constraints"),
        (START + "  - a\nstatus: activ", "Did you mean active"),
        (START + "  - a\nevaluation_principles: [{name: a, weight: high}]", "weight must be a number"),
    ],
)
def test_a_fault_is_named_with_its_place_and_mend(text, message):
    with pytest.raises(ZouroborosError, match=f"seed.yaml.*{message}"):
        loaded(text)


def test_the_originals_seeds_load_even_with_unescaped_quotes():
    read = loaded(ORIGINAL)
    assert (read.goal, read.implementation_order[0].files) == ('Add a "quiet" mode', ["cli.ts"])


def test_an_edit_is_detected_and_can_become_a_revision(z, home):
    first = seed.write(Seed(goal="Add sums", acceptance_criteria=["It adds"]), path := home / "seed.yaml")
    path.write_text(path.read_text().replace("draft", "active") + "# a remark\n")
    assert z("seed", "validate", path)["valid"]
    path.write_text(path.read_text().replace("It adds", "It runs"))
    assert "was edited" in z.error("seed", "validate", path)
    assert z("evaluate", "-a", home, "-s", path, code=3)["decision"] == "REJECTED"
    z("seed", "revise", path)
    assert seed.load(path).parent == first.id != seed.load(path).id


def test_the_template_is_valid_and_overwrites_nothing(z):
    z("seed", "new")
    assert z("seed", "validate", "seed.yaml")["seed"]["ontology"]["name"] == "WaitingList"
    assert "already exists" in z.error("seed", "new")


TRICKY = st.lists(st.sampled_from([*":#!-[]{}'\"\n\t 1é\x85\u2028~&*|", "null", "true", " #1", "1e3"]), max_size=6)
TEXT = (st.text(st.characters(codec="utf-8", exclude_characters="\0")) | TRICKY.map("".join)).filter(str.strip)


@given(goal=TEXT, text=TEXT, check=st.none() | TEXT)
def test_what_is_written_is_read_back(tmp_path_factory, goal, text, check):
    path = tmp_path_factory.mktemp("seeds") / "seed.yaml"
    written = seed.write(Seed(goal=goal, acceptance_criteria=[Criterion(text, check)], assumptions=[text]), path)
    assert seed.load(path) == written
    assert written.criteria == [Criterion(text, check)]


@given(st.lists(TRICKY.map("".join) | st.sampled_from(["\n  - ", "text: ", "\n    check: "]), max_size=8))
def test_any_text_loads_or_is_explained(tmp_path_factory, pieces):
    (path := tmp_path_factory.mktemp("seeds") / "seed.yaml").write_text(START + "  - " + "".join(pieces))
    try:
        assert all(criterion.text.strip() for criterion in seed.load(path).criteria)
    except ZouroborosError as error:
        assert str(path) in str(error)
