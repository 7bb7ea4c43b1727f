"""Reading a file or a JSON value out of what a model wrote."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.engine.models import ModelError
from zouroboros.engine.models.answers import Form, Misfit
from zouroboros.engine.models.fences import fence_for, file_in

OLD = "import os\n\ndef f():\n    return 1\n"
NEW = OLD.replace("1", "2")
DOCSTRING = 'def f():\n    """\n    ```\n    f()\n    ```\n    """\n'
PAGE = "# Title\n```\nplain\n```\ntext\n```sh\nls\n```\n"

LINES = ["", "x = 1", "  y", "```", "````", "```python", "~~~", "    ```", "`a`", "é\x0c\u2028b", "</think>", "{"]
files = st.lists(st.sampled_from(LINES), max_size=12).map(lambda lines: "\n".join([*lines, "end\n"]))
prose = st.sampled_from(["", "Here it is:\n", "Use ```x``` inline [1].\n\n", "Note {this}.\n"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a{}[]"\\`\n', max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["n", "}"]), inner),
)


@pytest.mark.parametrize(
    ("reply", "target", "present", "expected"),
    [
        (f"Before:\n```python\n{OLD}```\nAfter:\n```python\n{NEW}```", "a.py", OLD, NEW),
        (f"```python\n{NEW}```\nIt was:\n```python\n{OLD}```", "a.py", OLD, NEW),
        (f"```python\n{NEW}```\nUse:\n```python\nf()\n```", "a.py", OLD, NEW),
        (f"```python\n{NEW}```\nTest:\n```python\nassert f() == 2, 'a long example of use'\n```", "a.py", OLD, NEW),
        (f"```python\n{NEW}```\n```bash\n{'python a.py && ' * 20}", "a.py", OLD, NEW),
        (f"```python title=a.py\nx\n```\n```python b.py\n{NEW}```", "src/a.py", OLD, "x\n"),
        (f"<think>\n```\n{NEW * 3}```\n</think>\n~~~\n{NEW}~~~", "a.py", OLD, NEW),
        ("1. Like so:\n   ```\n   if x:\n       y\n   ```", "a.py", OLD, "if x:\n    y\n"),
        (f"```python\n{DOCSTRING}```", "a.py", OLD, DOCSTRING),
        ('```python\ns = """\n```json\n1\n```\n"""\n```', "a.py", OLD, 's = """\n```json\n1\n```\n"""\n'),
        (f"```markdown\n{PAGE}```\nThen:\n```bash\nmake docs\n```", "a.md", "# Title\n", PAGE),
        (f"```markdown\n# Old\n```\n```markdown\n{PAGE}```", "a.md", "# Old\n", PAGE),
        ("```bash\nls\n```", "run.sh", "", "ls\n"),
        ("```bash\nls\n```", "a.py", OLD, None),
        ("Sorry, ```no``` can do.", "a.py", OLD, None),
    ],
)
def test_the_file_is_found(reply, target, present, expected):
    assert file_in(reply, target, present) == expected


@pytest.mark.parametrize("reply", [f"```python\n{OLD}```\nNow:\n```python\nimport", f"```markdown\n{PAGE}more"])
def test_a_closed_block_does_not_excuse_one_that_was_cut_off(reply):
    with pytest.raises(ModelError, match="cut off"):
        file_in(reply, "a.md" if "markdown" in reply else "a.py", OLD)


def test_where_fences_nest_the_servers_word_on_a_cut_decides():
    reply = "```\nfirst\n```\nand th"
    assert file_in(reply, "a.py", OLD, cut_off=True) == "first\n"
    with pytest.raises(ModelError, match="cut off"):
        file_in(reply, "a.md", OLD, cut_off=True)


@given(files, files, prose, prose, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["a.py", "a.md"]), st.data())
def test_a_fenced_file_comes_back_whole_or_not_at_all(text, present, before, after, newline, target, data):
    fence = fence_for(text)
    start = f"{before}{fence}text\n{text}"
    assert file_in(f"{start}{fence}\n{after}".replace("\n", newline), target, present) == text
    with pytest.raises(ModelError):
        file_in(start[: data.draw(st.integers(len(before + fence), len(start)))], target, present)


@given(values, prose, prose, st.sampled_from(["{}", "```json\n{}\n```\n"]), st.sampled_from([None, 2]), st.data())
def test_json_comes_back_whole_or_not_at_all(value, before, after, wrapping, indent, data):
    form, text = Form({"type": "object", "required": ["n"]}), json.dumps({"n": value}, indent=indent)
    assert form.read(before + wrapping.format(text) + after) == {"n": value}
    with pytest.raises(Misfit):
        form.read(before + text[: data.draw(st.integers(0, len(text) - 1))])


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('<think>{"n": 1}</think>{"n": 2}', 2),
        ('First {"n": 1}, but really {"n": 2}', 2),
        ('A range [0, 1) and so: {"n": 2}', 2),
        ('{"n": 2} fits {"type": "object", "properties": {"n": {"type": "number"}}}', 2),
        ('{"n": NaN}', None),
        ('{"n": 1e999}', None),
        ('{"outer": {"n": 1}, oops}', None),
        ('<think>{"n": 1}', None),
        pytest.param("[" * 50_000, None, id="deep"),
    ],
)
def test_only_a_sound_answer_counts(reply, expected):
    form = Form({"type": "object", "properties": {"n": {"type": "number"}}})
    if expected is None:
        with pytest.raises(Misfit):
            form.read(reply)
    else:
        assert form.read(reply) == {"n": expected}
