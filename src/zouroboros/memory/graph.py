"""Links between facts, and the evidence that earns one."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from zouroboros.memory import names
from zouroboros.memory.database import LIVE, Database

COMMON_SHARE, COMMON_FLOOR = 0.02, 12
"""A proper noun in more than this share of a project's facts, and more than this many, says nothing specific."""


class Link(NamedTuple):
    source: int
    target: int
    relation: str
    evidence: str | None


class Mentions:
    """Which live facts of one project name the same specific thing."""

    def __init__(self, db: Database, as_of: float) -> None:
        certain: dict[tuple[str | None, str], list[int]] = defaultdict(list)
        proper: dict[tuple[str | None, str], list[int]] = defaultdict(list)
        words: Counter[str] = Counter()
        sizes: Counter[str | None] = Counter()
        speakers = set()
        rows = db.execute(
            f"SELECT seq, text, entity, key, source, project FROM facts WHERE {LIVE} ORDER BY seq", {"as_of": as_of}
        )
        for seq, text, entity, key, source, project in rows:
            sizes[project] += 1
            words.update(text.split())
            named = names.named_by(text, entity, key)
            if entity and names.is_speaker(entity, key, source):
                speakers.add(names.fold(entity))
            for name in named:
                certain[project, name].append(seq)
            for name in names.proper_nouns(text) - named:
                proper[project, name].append(seq)
        for (project, name), seqs in proper.items():
            ordinary = words[name] >= len(seqs) or len(seqs) > max(COMMON_FLOOR, COMMON_SHARE * sizes[project])
            if not ordinary and not any(speaker.startswith(name) for speaker in speakers):
                certain[project, name] = sorted(certain[project, name] + seqs)
        self._groups: dict[int, dict[str, list[int]]] = defaultdict(dict)
        for (_, name), seqs in certain.items():
            if len(seqs) > 1 and name not in speakers:
                for seq in seqs:
                    self._groups[seq][name] = seqs

    def supports(self, link: Link) -> bool:
        group = self._groups.get(link.source, {}).get(link.evidence or "")
        same = group is not None and group is self._groups.get(link.target, {}).get(link.evidence or "")
        return same and link.source != link.target

    def links_for_orphans(self, linked: set[int]) -> Iterator[Link]:
        """One link for each orphan that has any, newest first: to the closest fact that shares its rarest name."""
        linked = set(linked)
        for seq in sorted(self._groups, reverse=True):
            if seq not in linked:
                name, group = min(self._groups[seq].items(), key=lambda item: (len(item[1]), item[0]))
                place = bisect_left(group, seq)
                partner = group[place - 1] if place else group[1]
                linked |= {seq, partner}
                yield Link(seq, partner, "mentions", name)


def linked(db: Database, as_of: float) -> set[int]:
    """Live facts with a link to another live fact, whose evidence stands in both."""
    pairs = db.execute(
        f"""
        WITH live AS NOT MATERIALIZED (
            SELECT seq, lower(text || ' ' || coalesce(entity, '')) AS said FROM facts WHERE {LIVE})
        SELECT source, target FROM links CROSS JOIN live a ON a.seq = source CROSS JOIN live b ON b.seq = target
        WHERE source != target AND evidence != '' AND instr(a.said, lower(evidence)) AND instr(b.said, lower(evidence))
        """,
        {"as_of": as_of},
    )
    return {seq for pair in pairs for seq in pair}
