"""Writing facts: redacted, merged with their restatements, and superseding older values."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from zouroboros.core.clock import DAY
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError, suggestion
from zouroboros.core.redact import MASK, is_secret_name, redact
from zouroboros.memory import wikilinks
from zouroboros.memory.database import LIVE, Database, transaction
from zouroboros.memory.search import index

DECAY = {"permanent": None, "stable": 90 * DAY, "active": 14 * DAY, "session": DAY, "checkpoint": DAY / 6}
CATEGORIES = ("preference", "fact", "decision", "convention", "reference", "project", "other")
GONE = "[forgotten]"
MAX_TEXT = 100_000
MAX_NAME = 4_096
DISTINCTIVE = 40
"""A text of this many characters is forgotten wherever it turns up again. A shorter one, only for its own subject."""

_CLOSING_MARK = re.compile(r"[.,;:!。](?<=[\w)].)(?!\S)")
_SAME_KEY = "entity = :entity COLLATE NOCASE AND key = :key COLLATE NOCASE AND project IS :project AND seq != :seq"


class Fact(NamedTuple):
    text: str
    created_at: float
    id: str | None = None
    entity: str | None = None
    key: str | None = None
    source: str | None = None
    project: str | None = None
    category: str | None = None
    decay: str | None = None
    expires_at: float | None = None  # by default, what its decay class gives
    superseded_at: float | None = None


class Stored(NamedTuple):
    id: str  # empty if the text was forgotten, and so declined
    added: bool


COLUMNS = ", ".join(Fact._fields)


def checked(fact: Fact) -> Fact:
    """A fact that a person typed, tidied; or an error that says what to mend."""

    def tidy(name: str | None) -> str | None:
        if name and len(name) > MAX_NAME:
            raise ZouroborosError(f"An id, entity, key, source or project is over {MAX_NAME:,} characters. Shorten it.")
        return (name or "").strip() or None

    def among(name: str | None, known: Iterable[str], what: str) -> str | None:
        if (name := tidy(name and name.lower())) and name not in known:
            raise ZouroborosError(f"There is no {what} {name!r}. {suggestion(name, known)}")
        return name

    if not fact.text.strip() or len(fact.text) > MAX_TEXT:
        raise ZouroborosError(f"A fact's text has {len(fact.text.strip()):,} characters. Give 1 to {MAX_TEXT:,}.")
    id, entity, key, source, project = map(tidy, fact[2:7])
    category, decay = among(fact.category, CATEGORIES, "category"), among(fact.decay, DECAY, "decay class")
    return Fact(fact.text, fact.created_at, id, entity, key, source, project, category, decay, *fact[9:])


def add(db: Database, facts: Iterable[Fact], revive: bool = False, undated: float | None = None) -> list[Stored]:
    """Redact, store and index facts. One with an id is kept as given; one without merges into its restatement.

    What was forgotten is declined, unless `revive` says that the user is storing it on purpose. A fact whose time is
    `undated` came without one, and so cannot be taken for the return of a value that was superseded earlier.
    """
    stored, fresh = [], []
    with transaction(db):
        for given in facts:
            fact = redacted(given)
            mark, headstone = marks(fact)
            if revive:
                db.execute("DELETE FROM forgotten WHERE fingerprint = ?", (headstone,))
            elif db.execute("SELECT 1 FROM forgotten WHERE fingerprint = ?", (headstone,)).fetchone():
                stored.append(Stored("", False))
                continue
            if not fact.id and (known := _merge(db, fact, mark, undated)):
                stored.append(Stored(known, False))
                continue
            fact = fact._replace(id=fact.id or _new_id(db, mark))
            cursor = db.execute(
                f"INSERT OR IGNORE INTO facts ({COLUMNS}, fingerprint) VALUES (?,?,?,?,?,?,?,?,?,?,?,?)", (*fact, mark)
            )
            stored.append(Stored(str(fact.id), bool(cursor.rowcount)))
            if cursor.rowcount and cursor.lastrowid:
                fresh.append((cursor.lastrowid, fact.text, fact.entity))
                if fact.key and fact.entity:
                    _supersede(db, fact, cursor.lastrowid)
        index.add(db, [seq for seq, _, _ in fresh])
        wikilinks.connect(db, fresh)
    return stored


def remove(db: Database, ids: Iterable[str]) -> None:
    """Delete facts, with their links and index entries."""
    with transaction(db):
        seqs = [seq for id in ids for (seq,) in db.execute("SELECT seq FROM facts WHERE id = ?", (id,))]
        index.remove(db, seqs)
        db.executemany("DELETE FROM facts WHERE seq = ?", zip(seqs))


def seq_of(db: Database, id: str) -> int:
    if row := db.execute("SELECT seq FROM facts WHERE id = ?", (id.strip(),)).fetchone():
        return int(row[0])
    raise ZouroborosError(f"There is no fact {id}. Find its id with: zouroboros memory search")


def count(db: Database, as_of: float) -> int:
    return int(db.execute(f"SELECT count(*) FROM facts WHERE {LIVE}", {"as_of": as_of}).fetchone()[0])


def any_live(db: Database, as_of: float) -> bool:
    return bool(db.execute(f"SELECT 1 FROM facts WHERE {LIVE}", {"as_of": as_of}).fetchone())


def gist(text: str) -> str:
    """The same for texts that differ only in spacing, sentence punctuation and the case of plain words."""
    words = _CLOSING_MARK.sub("", text).split()
    return " ".join(word.casefold() if word[0].isalpha() and "/" not in word else word for word in words)


def marks(fact: Fact) -> tuple[int, int]:
    """Hashes of a fact: the one that its restatements share, and the one by which it stays forgotten."""

    def hashed(*parts: str) -> int:
        return int.from_bytes(blake2b("\0".join(parts).encode(), digest_size=8).digest(), signed=True)

    said = gist(fact.text)
    own = hashed(fact.project or "", (fact.entity or "").casefold(), (fact.key or "").casefold(), said)
    return own, own if fact.key or len(said) < DISTINCTIVE else hashed(said)


def redacted(fact: Fact) -> Fact:
    # A value under a telling name is the secret itself: any under `password`, and one word under `token` and the like.
    name = fact.key or fact.entity or ""
    is_password = bool(fact.key) and name.lower().endswith(("password", "passphrase"))
    is_secret = is_password or (len(fact.text.split(maxsplit=1)) == 1 and is_secret_name(name))
    text = MASK if is_secret else redact(fact.text)
    entity, key, source = (name and redact(name) for name in (fact.entity, fact.key, fact.source))
    life = DECAY.get(fact.decay or "")
    expires_at = fact.expires_at or (life and fact.created_at + life)
    return fact._replace(text=text, entity=entity, key=key, source=source, expires_at=expires_at)


def _merge(db: Database, fact: Fact, mark: int, undated: float | None) -> str | None:
    """The id of the fact that this one restates. A value that was replaced and now returns is a new fact."""
    values = fact._asdict() | {"mark": mark, "replayed": fact.created_at == undated}
    row = db.execute(
        "SELECT seq, id, text, expires_at FROM facts WHERE fingerprint = :mark AND (superseded_at IS NULL"
        " OR superseded_at > :created_at OR :replayed AND superseded_at < :created_at) ORDER BY seq DESC",
        values,
    ).fetchone()
    if row is None:
        return None
    seq, id, text, expires_at = row
    if fact.key and text != fact.text:  # in a value, case can matter, so the newest spelling stands
        index.remove(db, [seq])
        db.execute("UPDATE facts SET text = ? WHERE seq = ?", (fact.text, seq))
        index.add(db, [seq])
    if fact.decay or fact.category or expires_at:  # saying it again renews it
        db.execute(
            "UPDATE facts SET category = coalesce(:category, category), decay = iif(:renew, :decay, decay),"
            " expires_at = iif(:renew, :expires_at, expires_at) WHERE seq = :seq",
            values | {"seq": seq, "renew": bool(expires_at) and (fact.expires_at or 1e99) > expires_at},
        )
    return str(id)


def _new_id(db: Database, mark: int) -> str:
    id = f"{mark % 16**12:012x}"
    taken = db.execute("SELECT 1 FROM facts WHERE id = ?", (id,)).fetchone()
    return digest(id, db.execute("SELECT max(seq) FROM facts").fetchone(), length=12) if taken else id


def _supersede(db: Database, fact: Fact, seq: int) -> None:
    """Put a value in its place in the history of its key: it ends the one before, and the one after ends it."""
    values = fact._asdict() | {"seq": seq}
    db.execute(
        f"UPDATE facts SET superseded_at = min(:created_at, coalesce(superseded_at, :created_at)) WHERE seq ="
        f" (SELECT seq FROM facts WHERE {_SAME_KEY} AND created_at <= :created_at ORDER BY created_at DESC, seq DESC)",
        values,
    )
    db.execute(
        f"UPDATE facts SET superseded_at = (SELECT min(created_at) FROM facts WHERE {_SAME_KEY}"
        " AND created_at > :created_at) WHERE seq = :seq AND superseded_at IS NULL",
        values,
    )
