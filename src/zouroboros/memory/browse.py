"""Looking around the memory: one fact or entity with its history and links, paths, totals, and where work left off."""

from collections import deque
from typing import Any

from zouroboros.core.errors import ZouroborosError
from zouroboros.memory import episodes, facts, loops, names, procedures
from zouroboros.memory.database import IN_PROJECT, LIVE, Database, select, transaction
from zouroboros.memory.facts import COLUMNS

Record = dict[str, Any]

SHOWN = 200
_LINKS = (
    "SELECT target AS seq, relation, evidence, 'to' AS direction FROM links WHERE source = :seq"
    " UNION ALL SELECT source, relation, evidence, 'from' FROM links WHERE target = :seq"
)
_STATUS = (
    f"CASE WHEN {LIVE} THEN 'live' WHEN superseded_at <= :as_of THEN 'superseded'"
    " WHEN created_at > :as_of THEN 'future' ELSE 'expired' END"
)


def show(db: Database, name: str, as_of: float) -> Record:
    """A fact by its id, with its links and every value that its key has had; or the facts about an entity."""
    query, values = (
        f"SELECT seq, {COLUMNS}, {_STATUS} AS status FROM facts WHERE",
        {"name": name.strip(), "as_of": as_of},
    )
    if found := select(db, f"{query} id = :name", values):
        fact = found[0]
        same_key = "entity = :entity COLLATE NOCASE AND key = :key COLLATE NOCASE AND project IS :project"
        history = select(db, f"{query} {same_key} ORDER BY created_at, seq", values | fact)
        links = select(
            db, f"SELECT direction, relation, evidence, id, text FROM ({_LINKS}) JOIN facts USING (seq)", fact
        )
        return _public(fact) | {"history": [_public(row) for row in history], "links": links}
    about = select(db, f"{query} entity = :name COLLATE NOCASE ORDER BY seq DESC LIMIT {SHOWN}", values)
    if not about:
        raise _unknown(name)
    return {"entity": about[0]["entity"], "facts": [_public(row) for row in about]}


def link(db: Database, source: str, target: str, relation: str, as_of: float) -> Record:
    """Link two facts, or the newest facts of two entities. It has evidence only if both name the same thing."""
    with transaction(db):
        ends = [_meant(db, name, as_of)[0] for name in (source, target)]
        if ends[0] == ends[1]:
            raise ZouroborosError("A fact cannot be linked to itself. Name two different facts.")
        rows = [db.execute("SELECT id, text, entity, key FROM facts WHERE seq = ?", (seq,)).fetchone() for seq in ends]
        first, second = (names.named_by(*row[1:]) for row in rows)
        evidence = min(first & second, default=None)
        db.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", (*ends, relation, evidence))
    return {"source": rows[0][0], "target": rows[1][0], "relation": relation, "evidence": evidence}


def path(db: Database, start: str, end: str, as_of: float, depth: int) -> list[Record]:
    """The shortest chain of live facts from one fact or entity to another. Facts about one entity count as joined."""
    goals, starts = set(_meant(db, end, as_of)), _meant(db, start, as_of)
    came: dict[int, tuple[int, str] | None] = dict.fromkeys(starts)
    queue, entered = deque((seq, 0) for seq in starts), set()
    while queue:
        seq, steps = queue.popleft()
        if seq in goals:
            return _chain(db, came, seq)
        if steps == depth:
            continue
        values = {"seq": seq, "as_of": as_of}
        around = db.execute(
            f"SELECT seq, relation FROM ({_LINKS}) JOIN facts USING (seq) WHERE {LIVE}", values
        ).fetchall()
        entity, key, source = db.execute("SELECT entity, key, source FROM facts WHERE seq = :seq", values).fetchone()
        if entity and not names.is_speaker(entity, key, source) and entity.lower() not in entered:
            entered.add(entity.lower())
            around += [(other, "same entity") for other in _about(db, entity, as_of)]
        for other, relation in around:
            if other not in came:
                came[other] = (seq, relation)
                queue.append((other, steps + 1))
    return []


def totals(db: Database, as_of: float) -> dict[str, int]:
    def rows(table: str) -> int:
        return int(db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    return {
        "facts": rows("facts"),
        "live_facts": facts.count(db, as_of),
        "links": rows("links"),
        "episodes": rows("episodes"),
        "work_episodes": rows("episodes WHERE origin = 'work'"),
        "procedures": rows("procedures"),
        "skill_executions": rows("skill_executions"),
        "tool_calls": rows("tool_calls"),
        "cases": rows("recall_cases WHERE active"),
        "cases_in_reserve": rows("recall_cases WHERE NOT active"),
        "open_loops": rows("open_loops WHERE status = 'open'"),
        "vectors": rows("vectors"),
    }


def context(db: Database, project: str | None, as_of: float, most: int = 5) -> Record:
    """Where work on a project left off."""
    values = {"project": project, "as_of": as_of, "most": most}
    last = select(
        db,
        f"SELECT summary, outcome, at, session FROM episodes WHERE {episodes.DOING} AND at <= :as_of"
        f" AND {IN_PROJECT} ORDER BY at DESC LIMIT 3",
        values,
    )
    newest = (
        f"SELECT id, entity, key, text FROM facts WHERE {LIVE} AND {IN_PROJECT} AND {{}} ORDER BY seq DESC LIMIT :most"
    )
    session = {"session": next((episode["session"] for episode in last if episode["session"]), None), "most": 2}
    known = procedures.live(db, as_of, project)
    return {
        "project": project,
        "last_work": last,
        "last_said": select(db, newest.format("source = :session"), values | session)[::-1],
        "open_loops": loops.listed(db, project)[:most],
        "decisions": select(db, newest.format("(key IS NOT NULL OR category IS NOT NULL OR source IS NULL)"), values),
        "lessons": [lesson.text for lesson in known if lesson.kind == "lesson"][:most],
        "routines": [routine.text for routine in known if routine.kind == "routine"][:most],
    }


def _meant(db: Database, name: str, as_of: float) -> list[int]:
    """The fact with this id, or else the live facts about this entity, newest first."""
    by_id = [seq for (seq,) in db.execute("SELECT seq FROM facts WHERE id = ?", (name.strip(),))]
    if found := by_id or _about(db, name.strip(), as_of):
        return found
    raise _unknown(name)


def _about(db: Database, entity: str, as_of: float) -> list[int]:
    query = f"SELECT seq FROM facts WHERE entity = :entity COLLATE NOCASE AND {LIVE} ORDER BY seq DESC"
    return [seq for (seq,) in db.execute(query, {"entity": entity, "as_of": as_of})]


def _chain(db: Database, came: dict[int, tuple[int, str] | None], seq: int) -> list[Record]:
    chain = []
    while True:
        step = came[seq]
        chain.append(
            select(db, "SELECT id, entity, text FROM facts WHERE seq = ?", (seq,))[0] | {"via": step and step[1]}
        )
        if step is None:
            return chain[::-1]
        seq = step[0]


def _public(row: Record) -> Record:
    return {name: value for name, value in row.items() if name != "seq"}


def _unknown(name: str) -> ZouroborosError:
    return ZouroborosError(f"There is no fact or entity {name!r}. Find one with: zouroboros memory search")
