"""What Zouroboros and its user have put there is not taken for, or overruled by, the agent's work."""

from functools import partial

import pytest
from histories import Claude, Codex

from zouroboros.core.work import INTERNAL_MARK
from zouroboros.memory import episodes
from zouroboros.memory.ingest import Report, ingest

HOSTS = [Claude, *(partial(Codex, shape=shape) for shape in ("legacy", "paginated", "bare"))]
RECALLED = "<zouroboros-recall>\nPelicans nest in the warehouse.\n</zouroboros-recall>"


@pytest.mark.parametrize("host", HOSTS)
def test_recalled_text_is_never_stored_again(db, tmp_path, host):
    session = host("s1").prompt(f"Prices are in cents {RECALLED}").shell("./hook", f"{RECALLED}\nboom", code=1)
    session.reply(f"{RECALLED}\nEvery price column now holds whole cents.").prompt(RECALLED).write(tmp_path / "logs")
    Claude("s2").slash("ship", f"the billing service {RECALLED}").write(tmp_path / "logs")
    (tmp_path / "logs" / "notes.md").write_text(f"{RECALLED}\n\nRates are in percent.")
    assert ingest(db, [tmp_path / "logs"]).facts == 4
    texts = "SELECT text FROM facts UNION SELECT summary FROM episodes UNION SELECT output FROM tool_calls"
    assert "Pelicans" not in str(db.execute(texts).fetchall())


@pytest.mark.parametrize("host", HOSTS)
def test_our_own_model_call_adds_nothing_however_it_arrives(db, tmp_path, host):
    session = host("s1").prompt(f"{INTERNAL_MARK}\nJudge this seed strictly").shell("pytest", "1 failed", code=1)
    assert ingest(db, [session.write(tmp_path)]) == Report(files=1)
    session.prompt("Answer again in valid JSON").commit("Round tax per line").reply("The seed lacks a tax criterion.")
    subagent = Claude("s1", agent="a1").shell("ls")
    assert ingest(db, [session.write(tmp_path), subagent.write(tmp_path)]) == Report(files=2)
    assert not db.execute("SELECT id FROM episodes UNION SELECT id FROM sessions").fetchall()


def test_the_mark_in_a_later_prompt_is_the_users_own(db, tmp_path):
    session = Claude("s1").prompt("Prices are in cents").prompt(f"{INTERNAL_MARK} shows in the billing log")
    assert ingest(db, [session.write(tmp_path)]).facts == 2


@pytest.mark.parametrize("by_hand", [True, False])
def test_only_an_episode_resolved_by_hand_stays_resolved(db, tmp_path, by_hand):
    session = Claude("s1").prompt("Fix the tax rounding").shell("pytest", "1 failed", code=1)
    ingest(db, [session.write(tmp_path)])
    if by_hand:
        episodes.resolve(db, db.execute("SELECT id FROM episodes").fetchone()[0])
    ingest(db, [session.shell("pytest", "2 passed").write(tmp_path)])
    ingest(db, [session.shell("pytest", "1 failed", code=1).write(tmp_path)])
    assert db.execute("SELECT outcome FROM episodes").fetchall() == [("resolved" if by_hand else "failure",)]
