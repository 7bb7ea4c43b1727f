"""Where seals are kept, which of them bind a piece of work, and who may replace one."""

import json
import time
import zlib
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

import msgspec

from zouroboros.adapters.git import repository_of
from zouroboros.core.digest import digest
from zouroboros.core.redact import redact
from zouroboros.core.seed import Seed
from zouroboros.engine import audit
from zouroboros.memory.database import Database, transaction
from zouroboros.skills.evaluate.sealing import seal as seals
from zouroboros.skills.evaluate.sealing.seal import Seal
from zouroboros.skills.evaluate.tree import Tree
from zouroboros.skills.evaluate.verdict import Breach


class Kept:
    """A row of `seals`."""

    def __init__(self, db: Database, row: Sequence[str]) -> None:
        self.db = db
        self.id, self.fingerprint, self.seed_id, self.seed_path, self.goal, self.criteria, self.place, self.state = row

    @cached_property
    def seal(self) -> Seal:
        (content,) = self.db.execute("SELECT content FROM seals WHERE id = ?", (self.id,)).fetchone()
        return msgspec.json.decode(zlib.decompress(content), type=Seal)


class Custody:
    """The seals that concern one seed and one artifact."""

    def __init__(self, db: Database, seed: Seed, seed_path: Path | None, tree: Tree) -> None:
        self.db, self.seed, self.tree, self.place = db, seed, tree, place_of(tree.root)
        self.seed_path = str(seed_path.resolve()) if seed_path else ""
        self._criteria = [digest(criterion.text) for criterion in seed.criteria]
        rows = db.execute(
            "SELECT id, fingerprint, seed_id, seed_path, goal, criteria, place, state FROM seals"
            " WHERE state != 'replaced' ORDER BY at DESC"
        )
        self._kept = [Kept(db, row) for row in rows.fetchall()]

    def binding(self) -> list[Kept]:
        """This seed's seal. Without one, those that a changed, renamed or brand-new seed would slip out of."""
        return self._near() or [kept for kept in self._kept if self._same(kept) or self._rewritten(kept)][:1]

    def own(self, binding: list[Kept]) -> Kept | None:
        return next((kept for kept in binding if self._same(kept)), None)

    def breaches(self, binding: list[Kept], tree: Tree | None = None) -> list[Breach]:
        found, name = [], Path(self.seed_path).name or "the seed"
        for kept in binding:
            if not self._same(kept) and self._kin(kept):
                change = seals.diff(name, kept.seal.seed, seals.shown(self.seed))
                found.append(Breach(name, "the seed is not the one that was sealed", change))
            found += seals.breaches(kept.seal, tree or self.tree)
        if self.seed.edited and not self.own(binding) and not any(breach.file == name for breach in found):
            found.append(Breach(name, "the seed was edited after it was written", seals.shown(self.seed)))
        return list({(breach.file, breach.what): breach for breach in found}.values())

    def seal(
        self,
        protect: Sequence[str] = (),
        free: Sequence[str] = (),
        accept: Callable[[list[Breach]], bool] | None = None,
    ) -> tuple[Seal | None, list[Breach]]:
        """Seal the artifact as it is. If that would bless a breach, only `accept`, which asks a person, allows it."""
        near, new = self._near(), seals.take(self.tree, self.seed, protect, free)
        found, freed = self.breaches(near), set(seals.chosen(self.tree, free))
        found += [Breach(path, "it would no longer be sealed") for k in near for path in freed & k.seal.files.keys()]
        if found and not (accept and accept(found)):
            self._note("refused", found)
            return None, found
        if own := self.own(near):  # what was protected before stays so
            for path in (own.seal.files.keys() & self.tree.files.keys()) - new.files.keys() - freed:
                new.files[path] = new.record(path, own.seal.files[path].role, self.tree)
        with transaction(self.db):
            for kept in near:
                if self._kin(kept) and (found or kept.place == self.place):
                    self.db.execute("UPDATE seals SET state = 'replaced' WHERE id = ?", (kept.id,))
                elif found:
                    settle(self.db, kept.id)
            seed, content = self.seed, zlib.compress(msgspec.json.encode(new))
            about = (seed.fingerprint, seed.id, self.seed_path, redact(seed.goal), json.dumps(self._criteria))
            row = (audit.new_id("seal"), *about, self.place, time.time(), content)
            self.db.execute("INSERT INTO seals VALUES (?, ?, ?, ?, ?, ?, ?, 'open', ?, ?)", row)
            self._note("accepted" if found else "sealed", found)
        return new, found

    def _near(self) -> list[Kept]:
        here = [kept for kept in self._kept if kept.place == self.place]
        if own := [kept for kept in here if self._same(kept)]:
            return own[:1]
        copied = [kept for kept in self._kept if kept not in here and self._kin(kept) and self._is_copy(kept)]
        if own := [kept for kept in copied if self._same(kept)]:
            return own[:1]
        return [kept for kept in here if self._kin(kept) or kept.state == "open"] or copied[:1]

    def _same(self, kept: Kept) -> bool:
        return kept.fingerprint == self.seed.fingerprint

    def _rewritten(self, kept: Kept) -> bool:
        in_place = kept.state == "open" and bool(self.seed_path) and kept.seed_path == self.seed_path
        return in_place or (bool(kept.seed_id) and kept.seed_id == self.seed.id and kept.goal == redact(self.seed.goal))

    def _kin(self, kept: Kept) -> bool:
        """Whether the seed is the sealed one, or another version of it."""
        if (
            self._same(kept)
            or self._rewritten(kept)
            or (kept.seed_id and kept.seed_id in (self.seed.id, self.seed.parent))
        ):
            return True
        sealed, words = set(json.loads(kept.criteria)), redact(self.seed.goal).lower().split()
        alike = SequenceMatcher(None, kept.goal.lower().split(), words).ratio()
        if kept.state != "open":
            return alike == 1
        return alike > 0.85 or (len(sealed) > 1 and set(self._criteria) <= sealed)

    def _is_copy(self, kept: Kept) -> bool:
        files, ignored = kept.seal.ground.files, tuple(kept.seal.ground.ignored)
        paths = [path for path in files if not path.startswith(ignored)]
        return bool(paths) and 2 * sum(path in self.tree.files for path in paths) >= len(paths)

    def _note(self, outcome: str, found: list[Breach]) -> None:
        evidence = {"id": self.seed.id, "place": self.place, "changes": [f"{b.file}: {b.what}" for b in found]}
        audit.note(self.db, "seal", outcome, f"Seal of: {self.seed.goal}", evidence)


def settle(db: Database, id: str) -> None:
    """The work under this seal is done, so it binds other seeds in its project no longer."""
    db.execute("UPDATE seals SET state = 'settled' WHERE id = ? AND state = 'open'", (id,))


def place_of(root: Path) -> str:
    """The same for a folder of a repository in all its worktrees."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)
    repository = repository_of(root)
    return str(Path(repository) / root.relative_to(top)) if top and repository else str(root)
