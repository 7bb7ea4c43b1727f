"""An interview: it starts, takes replies one at a time, and can be picked up again by any process."""

import time
from pathlib import Path

import msgspec

from zouroboros.core import seed as seeds
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.engine import runs
from zouroboros.engine.advice import Adviser
from zouroboros.memory import episodes, facts
from zouroboros.memory.database import Database, transaction
from zouroboros.skills.interview import ambiguity, drafting, questions, replies, surroundings, turns
from zouroboros.skills.interview.record import Opened, Question, Reply, Step, Turn, Written

KIND = "interview"
MAX_REPLY = 20_000


class Interview:
    def __init__(self, db: Database, id: str) -> None:
        self.db, self.id = db, id
        self._run = runs.Run[Step](db, id, Step) if id.startswith(KIND) else runs.Run[Step](db, "", Step)
        if not self._run.steps or not isinstance(opened := self._run.steps[0], Opened):
            raise ZouroborosError(f"There is no interview {id}. Begin one with: zouroboros interview start REQUEST")
        self.opened = opened

    @classmethod
    def start(
        cls, db: Database, folder: Path, request: str, adviser: Adviser | None, parent: seeds.Seed | None = None
    ) -> "Interview":
        request = redact(ambiguity.within_limit(request))
        if parent and not parent.id:
            parent = msgspec.structs.replace(parent, id=f"seed-{parent.fingerprint[:8]}")
        opened = Opened(request, surroundings.survey(db, folder, request), parent)
        turn = turns.following(opened, [], None, adviser)  # before anything is stored, as the host may stop us here
        with transaction(db):
            id = runs.start(db, KIND, opened.findings.project or "", opened)
            runs.Run[Step](db, id, Step).add(turn)
        return cls(db, id)

    @classmethod
    def latest(cls, db: Database, project: str | None) -> "Interview":
        if id := runs.latest(db, KIND, project or ""):
            return cls(db, id)
        raise ZouroborosError("No interview was begun in this project. Run: zouroboros interview start REQUEST")

    @property
    def turns(self) -> list[Turn]:
        return [step for step in self._run.steps if isinstance(step, Turn)]

    @property
    def now(self) -> Turn:
        return self.turns[-1]

    @property
    def replies(self) -> list[Reply]:
        return [turn.reply for turn in self.turns if turn.reply]

    @property
    def written(self) -> str | None:
        return next((step.path for step in reversed(self._run.steps) if isinstance(step, Written)), None)

    @property
    def remaining(self) -> list[str]:
        """The topics of the open question and of those planned after it."""
        if not (question := self.now.question):
            return []
        planned = questions.remaining(self.opened, self.replies, self.now.gaps, self.turns[0].clarity.ambiguity)
        return list(dict.fromkeys(q.topic for q in (question, *planned)))

    def answer(self, text: str, adviser: Adviser | None) -> None:
        if len(text) > MAX_REPLY:
            raise ZouroborosError(f"The answer has {len(text):,} characters. Shorten it to {MAX_REPLY:,}.")
        question = self.now.question
        reply = replies.interpret(question or Question("", "", ""), redact(text))
        if question:
            self._add(turns.following(self.opened, self.turns, reply, adviser))
        elif reply.kind == "answered":
            raise ZouroborosError(
                f"Interview {self.id} is over, and the answer was not recorded. Write its seed with: zouroboros"
                f" interview seed --id {self.id}; then change it with: zouroboros interview start --revise SEED REQUEST"
            )

    def write_seed(self, folder: Path, path: Path | None = None) -> tuple[seeds.Seed, Path]:
        """End the interview if it is still open. It has one seed: asking again gives the same one."""
        earlier = Path(self.written) if self.written else None
        if earlier and earlier.exists() and path in (None, earlier):
            return seeds.load(earlier), earlier
        id = f"seed-{self.id.rpartition('-')[2]}"
        path = path or folder / f"{id}.yaml"
        if path.exists():
            raise ZouroborosError(f"{path} exists, and a seed is never overwritten. Name another file with --output.")
        self.answer("done", None)
        if earlier and earlier.exists():
            return seeds.write(seeds.load(earlier), path), path
        draft = drafting.draft(self.opened, self.replies, self.now)
        seed = seeds.write(msgspec.structs.replace(draft, id=id), path)
        with transaction(self.db):
            self._add(Written(str(path)))
            self._remember(seed)
        return seed, path

    def _add(self, step: Step) -> None:
        with transaction(self.db):
            if len(runs.Run[Step](self.db, self.id, Step).steps) != len(self._run.steps):
                raise ZouroborosError(
                    f"Interview {self.id} was answered elsewhere meanwhile, so this was not recorded."
                    f" See where it stands with: zouroboros interview start --resume --id {self.id}"
                )
            self._run.add(step)

    def _remember(self, seed: seeds.Seed) -> None:
        """What was decided, and not what was assumed or recalled. A revision supersedes its parent's goal."""
        now, project, parent = time.time(), self.opened.findings.project, self.opened.parent
        decided = {"goal": f"Goal: {seed.goal}"} | {
            f"decision {number}": f"{text}{surroundings.OCCASION}{seed.goal[:200]}"
            for number, text in enumerate(drafting.decisions(self.replies), start=1)
        }
        stored = [
            facts.Fact(text[:2_000], now, None, seed.id, key, self.id, project, "decision")
            for key, text in decided.items()
        ]
        if parent:
            stored.append(facts.Fact(f"Revised by [[{seed.id}]]", now, None, parent.id, "goal", self.id, project))
        facts.add(self.db, stored)
        data = {"seed": seed.id, "questions": len(self.replies), "ambiguity": self.now.clarity.ambiguity}
        summary = f"Interview: {seed.goal[:200]}"
        episodes.record(
            self.db, [episodes.Episode(self.id, "work", KIND, summary, "unknown", now, None, project, data)]
        )
