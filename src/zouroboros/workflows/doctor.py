"""Checks each part that the product stands on, and says how to mend it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Literal

from msgspec import Struct

from zouroboros.adapters.embedder import Embedder, Unavailable
from zouroboros.core import settings
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.executors import CHAT_BACKENDS
from zouroboros.core.workspace import Workspace
from zouroboros.engine.models import calls
from zouroboros.engine.models.choice import ADD_ONE, survey
from zouroboros.memory import backups, database, vectors
from zouroboros.memory.database import Database
from zouroboros.memory.ingest import usual_places
from zouroboros.memory.meaning import QUERY_TIMEOUT


class Check(Struct, frozen=True):
    name: str
    status: Literal["ok", "off", "broken"]  # everything else works while a part is off
    detail: str


def examine(workspace: Workspace) -> list[Check]:
    checks, configured = [], None
    try:
        configured = settings.load(workspace.config)
        checks.append(Check("settings", "ok", str(workspace.config) if workspace.config.exists() else "All defaults."))
    except (ZouroborosError, OSError) as error:
        checks.append(Check("settings", "broken", str(error)))
    model = configured.embeddings.model if configured else None
    try:
        with closing(database.connect(workspace.database)) as db:
            database.verify(db)
            checks += [Check("memory", "ok", str(workspace.database)), _embeddings(db, model)]
            checks += [_spending(db, configured.spending)] if configured else []
    except sqlite3.Error as error:
        checks.append(Check("memory", "broken", database.explain(error, workspace.database)))
    except (ZouroborosError, OSError) as error:
        checks.append(Check("memory", "broken", str(error)))
    return [*checks, *(_executors(configured) if configured else ()), *_surroundings(workspace)]


def _embeddings(db: Database, model: str | None) -> Check:
    without = "Search works on words alone."
    if not model:
        return Check("embeddings", "off", f"embeddings.model is not set. {without}")
    try:
        waiting = vectors.missing(db, Embedder(model, QUERY_TIMEOUT).identity)
    except Unavailable as error:
        return Check("embeddings", "off", f"{error} {without}")
    if waiting:
        return Check("embeddings", "off", f"{waiting:,} facts have no {model} vector yet. Run: zouroboros memory embed")
    return Check("embeddings", "ok", f"Every fact has a {model} vector.")


def _spending(db: Database, cap: settings.Spending) -> Check:
    spent = calls.in_all(calls.spent_today(db, time.time()))
    detail = calls.account(spent, cap)
    if spent.cost >= cap.daily_dollars or spent.paid_calls >= cap.daily_calls:
        return Check("spending", "off", f"{detail} Paid executors rest until midnight, unless you raise `spending`.")
    return Check("spending", "ok", detail)


def _executors(configured: settings.Settings) -> Iterator[Check]:
    for name, (executor, problem, default) in survey(configured).items():
        if problem:
            yield Check("executors", "off", f"{name}: {problem}" + ("" if configured.executors else f" Or {ADD_ONE}"))
        else:
            state = f"answers, with {executor.model}" if executor.backend in CHAT_BACKENDS else "is installed"
            yield Check("executors", "ok", f"{name} {state}{', and is the default' if default else ''}.")


def _surroundings(workspace: Workspace) -> Iterator[Check]:
    exposed = [str(p) for p in (workspace.state, workspace.database) if p.exists() and p.stat().st_mode & 0o077]
    if exposed:
        yield Check("privacy", "off", f"Other users have access. Run: chmod go-rwx {' '.join(exposed)}")
    else:
        yield Check("privacy", "ok", "Only you can read the state.")
    if kept := backups.listed(workspace):
        yield Check("backups", "ok", f"{len(kept)} kept; the newest is {kept[0]}")
    else:
        yield Check("backups", "off", "None yet. Each cycle makes one: zouroboros cycle")
    if places := usual_places():
        yield Check("transcripts", "ok", ", ".join(map(str, places)))
    else:
        yield Check("transcripts", "off", "No Claude Code or Codex folder. Name one: zouroboros ingest PATH")
