import pytest
from executors import Scripted, fenced, opened
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.core.redact import redact
from zouroboros.engine.models import ModelError
from zouroboros.engine.models.masks import Masks

KEY, OTHER_KEY = "ghp_" + "aB3dE6gH9" * 4, "ghp_" + "Zy8xW5vU2" * 4
SHOWN = 'shown = prompt.split("```\\n")[1].replace("x = 1", "x = 2")\n'
"""For a script: the file as it was shown, with one change."""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "checkout").mkdir()
    (path := tmp_path / "checkout/a.py").write_text("x = 1\n")
    return path


def edit(workspace, file, prompt="Make x two.", target="a.py", **script):
    Scripted(workspace, **script)
    return opened(workspace).edit(file.parent, prompt, target)


def test_a_block_becomes_the_file_which_keeps_its_mode_and_line_ends(workspace, file):
    file.write_bytes(b"\xef\xbb\xbfx = 1\r\ny = 1\r\n")
    file.chmod(0o755)
    assert edit(workspace, file, replies=["Done.\n" + fenced("x = 2\ny = 1")]).changed == ("a.py",)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"\xef\xbb\xbfx = 2\r\ny = 1\r\n", 0o755)


def test_a_new_file_is_made_and_a_cache_is_no_edit(workspace, file):
    code = f"os.mkdir('__pycache__'); Path('__pycache__/a.pyc').touch(); print({fenced('y = 1')!r})"
    assert edit(workspace, file, target="new/b.py", code=code).changed == ("new/b.py",)
    assert (file.parent / "new/b.py").read_text() == "y = 1\n"


@pytest.mark.parametrize(
    ("action", "changed", "text"),
    [("Path('a.py').write_text('x = 3\\n')", "a.py", "x = 3\n"), ("Path('b.py').write_text('y')", "b.py", "x = 1\n")],
)
def test_an_edit_in_place_outranks_a_block(workspace, file, action, changed, text):
    (file.parent / "b.py").touch()
    assert edit(workspace, file, code=f"{action}; print({fenced('snippet')!r})").changed == (changed,)
    assert file.read_text() == text


@pytest.mark.parametrize("reply", ["It is fine as it is.", "", "```\n```", "```\nx = 1\n\n```", "```diff\n-x\n+y\n```"])
def test_a_reply_with_no_new_file_changes_nothing(workspace, file, reply):
    assert edit(workspace, file, replies=[reply]).changed == ()
    assert file.read_text() == "x = 1\n"


def test_a_reply_that_was_cut_off_is_an_error_with_its_cost(workspace, file):
    with pytest.raises(ModelError, match="cut off") as caught:
        edit(workspace, file, replies=["```python\nx = "], price={"call": 0.5})
    assert (caught.value.cost, file.read_text()) == (0.5, "x = 1\n")


@pytest.mark.parametrize("way", ["print('```\\n' + shown + '```')", "Path('a.py').write_text(shown)"])
def test_secrets_are_not_sent_and_not_lost(workspace, file, way):
    text = f'first = "{KEY}"\nx = 1\nsecond = "{OTHER_KEY}"  # not [REDACTED-1] or [REDACTED]\n'
    file.write_text(text)
    script = Scripted(workspace, code=SHOWN + way)
    opened(workspace).edit(file.parent, f"It fails with {KEY}.", "a.py")
    assert "ghp_" not in script.prompts[0] and file.read_text() == text.replace("x = 1", "x = 2")


@pytest.mark.parametrize("mark", ["[REDACTED]", "[REDACTED-2]", "[REDACTED_1]"])
@pytest.mark.parametrize("way", ["print('```\\n' + new + '\\n```')", "Path('a.py').write_text(new)"])
def test_a_mark_is_never_left_in_the_file(workspace, file, way, mark):
    file.write_text(text := f'key = "{KEY}"\n')
    with pytest.raises(ModelError, match="left as it was"):
        edit(workspace, file, f"The log shows {OTHER_KEY}", code=f"new = 'key = \"{mark}\"'; {way}")
    assert file.read_text() == text


@pytest.mark.parametrize("end", ["sys.exit(1)", "os.kill(os.getpid(), 9)"])
def test_a_crash_after_writing_does_not_lose_a_secret(workspace, file, end):
    file.write_text(f'key = "{KEY}"\nx = 1\n')
    with pytest.raises(ModelError, match=r"code 1|signal 9"):
        edit(workspace, file, code=f"{SHOWN}Path('a.py').write_text(shown); {end}")
    assert file.read_text() == f'key = "{KEY}"\nx = 2\n'


def test_a_mark_in_another_file_fails_the_edit(workspace, file):
    file.write_text(f'key = "{KEY}"\n')
    with pytest.raises(ModelError, match=r"into b\.py"):
        edit(workspace, file, code=SHOWN + "Path('b.py').write_text(shown)")


@given(
    st.lists(
        st.sampled_from(
            [
                KEY,
                OTHER_KEY,
                "[REDACTED]",
                "[REDACTED-1]",
                "password=",
                "hunter2!x",
                '"',
                " ",
                "\n",
                "a",
                "B3",
                "@h/",
                "https://me:",
                "-----BEGIN PRIVATE KEY-----\n",
                "\n-----END PRIVATE KEY-----",
                "Authorization: Bearer ",
            ]
        ),
        max_size=14,
    ).map("".join)
)
def test_masking_hides_what_redaction_hides_and_can_be_undone(text):
    masks = Masks(text, "")
    assert masks.restore(masks.file) == text
    assert masks.file.count("ghp_") == redact(text).count("ghp_")


@pytest.mark.parametrize("target", ["../outside", "link", ".git/config", "binary", "."])
def test_a_target_that_is_no_text_file_of_the_folder_is_refused_before_the_call(workspace, file, target):
    (file.parent / "link").symlink_to("../outside")
    (file.parent / "binary").write_bytes(b"\xff")
    script = Scripted(workspace, replies=[fenced("x")])
    with pytest.raises(ModelError, match="Name a"):
        opened(workspace).edit(file.parent, "Change it.", target)
    assert script.prompts == []


def test_a_program_is_pointed_to_a_file_that_is_too_long_to_show(workspace, file):
    file.write_text("x = 1\n" * 5_000)
    script = Scripted(workspace, context=2_048)
    opened(workspace).edit(file.parent, "Change it.", "a.py")
    assert "Read it in the current folder" in script.prompts[0] and "x = 1" not in script.prompts[0]
