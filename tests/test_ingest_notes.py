from histories import Claude

from zouroboros.core.clock import day
from zouroboros.memory.ingest import ingest

NOTE = """\ufeff---
title: Shop
date: 2026-01-05
---
# Billing
Prices are stored
in cents.
<!-- a draft -->

Before a release:
- run the smoke tests
  - on staging too
- tag it

## Tax
Rebuild the tables with
```sh
# not a heading

make rates
```

Search
======
1. 搜索使用全文索引
"""


def live(db):
    return [text for (text,) in db.execute("SELECT text FROM facts WHERE superseded_at IS NULL ORDER BY seq")]


def test_a_note_becomes_facts_under_their_headings(db, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "shop.md").write_bytes(NOTE.replace("\n", "\r\n").encode())
    ingest(db, [tmp_path / "shop.md"])
    assert live(db) == [
        "Shop > Billing: Prices are stored\nin cents.",
        "Shop > Billing > Before a release: run the smoke tests\n  - on staging too",
        "Shop > Billing > Before a release: tag it",
        "Shop > Billing > Tax: Rebuild the tables with\n```sh\n# not a heading\n\nmake rates\n```",
        "Shop > Search: 搜索使用全文索引",
    ]
    [(source, project, at)] = db.execute("SELECT DISTINCT source, project, created_at FROM facts")
    assert (source, project, day(at)) == (str(tmp_path / "shop.md"), str(tmp_path), "2026-01-05")


def test_an_edited_note_retires_what_no_note_says_any_more(db, tmp_path):
    note, other = tmp_path / "a.md", tmp_path / "b.md"
    note.write_text("- Deploy on Fridays\n- Use pnpm\n- Prices are in cents\n")
    other.write_text("Use pnpm")
    ingest(db, [note, other])
    note = note.rename(tmp_path / "moved.md")
    assert ingest(db, [note]).facts == 0

    note.write_text("- Deploy on Mondays\n- Prices are in cents\n")
    assert ingest(db, [note]).facts == 1
    assert sorted(live(db)) == ["Deploy on Mondays", "Prices are in cents", "Use pnpm"]

    note.write_text("- Deploy on Fridays\n")
    ingest(db, [note])
    assert sorted(live(db)) == ["Deploy on Fridays", "Use pnpm"]


def test_markdown_in_a_hosts_folder_is_no_note(db, tmp_path, home):
    logs = tmp_path / "logs"
    Claude("s1").shell("ls").write(logs)
    for path in (logs / "s1/page.md", logs / "s2/tool-results/page.md", home / ".claude/projects/shop/page.md"):
        path.parent.mkdir(parents=True)
        path.write_text("Text from a web page")
    (logs / "notes.md").write_text("Prices are in cents")
    ingest(db, [logs, home])
    assert live(db) == ["Prices are in cents"]
