"""The loop itself: propose, screen, confirm, record, until a limit is reached."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from zouroboros.adapters import process
from zouroboros.adapters.repository import Repository
from zouroboros.core.digest import digest
from zouroboros.core.documents import MAX_DOCUMENT
from zouroboros.core.redact import redact
from zouroboros.engine import duels, trial
from zouroboros.engine.models import Model, ModelError, OverBudget, Unreachable
from zouroboros.engine.trial import Crash, Tampering, Verdict
from zouroboros.skills.autoloop import prompts
from zouroboros.skills.autoloop.cluster import Measure
from zouroboros.skills.autoloop.experiment import Champion, Experiment, diff
from zouroboros.skills.autoloop.journal import Attempt, Journal, Spent
from zouroboros.skills.autoloop.purse import Purse
from zouroboros.skills.autoloop.rig import Layout, Rig

REPAIRS = 3
SILENCES = 3
"""Calls in a row that the executor may fail."""
REFRESH = 5
"""After this many experiments without a run of the best version, a noisy one is run again, in case of drift."""
TEMPERATURE = 0.7


@dataclass
class Job:
    """A place to edit, and a way to measure, until `deadline`."""

    desk: Rig
    measure: Measure
    deadline: float = 0.0
    halt: threading.Event = field(default_factory=threading.Event)

    def __call__(self, text: str, seed: int, guard: bool = False) -> float:
        return self.measure(text, seed, guard, self.left())

    def left(self) -> float:
        if self.halt.is_set() or (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


@dataclass
class Search:
    layout: Layout
    repository: Repository
    journal: Journal
    model: Model
    jobs: list[Job]
    remote: bool
    scratch: Path
    started: float  # on the monotonic clock, less what earlier sittings took
    on_attempt: Callable[[], None]
    fault: ModelError | None = None  # why the executor cannot go on
    silences: int = 0

    def __post_init__(self) -> None:
        self.program = self.layout.program
        journal, self._bills = self.journal, SimpleQueue[Spent | None]()
        text = self.repository.text(journal.best_commit, self.layout.target)
        self.champion = Champion(text, journal.best_scores, journal.steady, journal.began.responsive)
        self._purse = Purse(self.program.max_cost, self.model, len(self.jobs), journal, self._bills.put)

    def run(self) -> str:
        """Returns why it stopped."""
        with ThreadPoolExecutor(len(self.jobs)) as pool:
            try:
                while not (reason := self._reason_to_stop()):
                    self._round(pool)
            except BaseException:
                for job in self.jobs:
                    job.halt.set()
                process.stop_all()
                raise
        return reason

    def _reason_to_stop(self) -> str | None:
        program, stalled = self.program, len(self.journal.since_keep)
        if len(self.journal.attempts) + 1 >= program.max_experiments:
            return f"it reached {program.max_experiments} experiments"
        if time.monotonic() >= self.jobs[0].deadline:
            return "it reached its time limit"
        if self.fault:
            return str(self.fault).rstrip(".")
        return f"{stalled} experiments in a row brought nothing" if stalled >= program.stop_after else None

    def _round(self, pool: ThreadPoolExecutor) -> None:
        """Candidates are made and screened side by side, and confirmed one at a time, while nothing else runs."""
        count = min(len(self.jobs), self.program.max_experiments - 1 - len(self.journal.attempts))
        seen, began = {attempt.fingerprint for attempt in self.journal.attempts}, time.monotonic()
        asked = [prompts.proposal(self.program, self.journal, n, count) for n in range(count)]
        futures = [
            pool.submit(self._screened, job, prompt, seen, count > 1)
            for job, prompt in zip(self.jobs, asked, strict=False)
        ]
        for future in futures:
            future.add_done_callback(lambda _: self._bills.put(None))
        for _ in futures:  # only this thread may write to the database
            while (bill := self._bills.get()) is not None:
                self.journal.add(bill)
        screened = [result for future in futures if (result := future.result())]
        screened.sort(key=lambda result: float("inf") if result[1] else result[0].rival - (result[0].score or 0))
        lead = 0.0  # of a version kept in this round, over the one that the others were screened against
        for experiment, verdict in screened:
            if verdict is None:
                verdict = self._confirmed(experiment, lead)
                lead += ((experiment.score or 0) - experiment.rival) * (verdict.outcome == "kept")
            self._record(experiment, verdict, time.monotonic() - began)

    def _screened(
        self, job: Job, prompt: str, seen: set[str], crowded: bool
    ) -> tuple[Experiment, Verdict | None] | None:
        """A candidate with its verdict, or with none if it is promising. A crash is sent back for repair."""
        champion = self.champion
        result: tuple[Experiment, Verdict | None] | None = None
        paired = self.remote or (crowded and not champion.steady)
        text, description = champion.text, ""
        try:
            for _ in range(1 + REPAIRS):
                reply, new, faults = self._edit(job, text, prompt)
                description = description or prompts.hypothesis(reply)
                if result and new == text and not faults:
                    continue
                experiment = Experiment(job, champion, text := new, description, faults, paired)
                result = experiment, Verdict("inconclusive", "The time ran out.")
                repeated = not faults and not experiment.is_empty() and digest(text) in seen
                verdict = Verdict("discarded", "It was tried before.") if repeated else trial.screen(experiment)
                result = experiment, verdict
                if verdict is None or verdict.outcome != "crashed":
                    break
                prompt = prompts.repair(self.program, description, verdict.reason)
        except TimeoutError:
            pass
        except ModelError as error:
            self.silences += 1
            if isinstance(error, Unreachable | OverBudget):
                self.fault = error
            elif time.monotonic() < job.deadline:
                self.fault = error if self.silences >= SILENCES else self.fault
                return result or (Experiment(job, champion, text, "(no proposal)"), Verdict("discarded", str(error)))
        return result

    def _edit(self, job: Job, text: str, prompt: str) -> tuple[str, str, list[str]]:
        """The reply, the target's new text, and the rules that the real diff breaks."""
        desk = job.desk
        folder = desk.folder if desk.target.is_relative_to(desk.folder) else desk.tree.root
        target = desk.target.relative_to(folder).as_posix()
        desk.load(text, job.left())
        reply = self._purse.pay(
            partial(self.model.edit, folder, prompt, target, timeout=job.left(), temperature=TEMPERATURE)
        )
        self.silences = 0
        others = sorted({*desk.tree.changed(), *desk.tampered()} - {self.layout.target})
        faults = [f"it edits {', '.join(others[:5])}, and only {self.program.target} may change"] if others else []
        if not desk.target.is_symlink() and desk.target.is_file() and desk.target.stat().st_size <= MAX_DOCUMENT:
            with suppress(UnicodeError):
                return reply.text, desk.target.read_bytes().decode(), faults
        return reply.text, text, [*faults, "the target must stay a UTF-8 text file of at most 1 MiB"]

    def _confirmed(self, experiment: Experiment, lead: float) -> Verdict:
        assert experiment.score is not None
        if experiment.champion is not self.champion:
            experiment.champion, experiment.rival = self.champion, experiment.rival + lead
            gain, (_, spread) = experiment.score - experiment.rival, duels.level(self.champion.scores)
            if experiment.is_empty() or not duels.promising(gain, spread, experiment.is_simpler(), paired=True):
                return Verdict("discarded", "Another candidate of this round was at least as good.")
        try:
            return trial.confirm(experiment)
        except TimeoutError:
            return Verdict("inconclusive", "The time ran out before it could be confirmed.")

    def _record(self, experiment: Experiment, verdict: Verdict, seconds: float) -> None:
        """The journal is the truth, and the branch follows it."""
        description, commit = " ".join(redact(experiment.description).split())[:200], self.journal.best_commit
        changes = redact(diff(self.champion.text, experiment.text, self.program.target))[:2_000]
        if experiment.text != self.champion.text:
            message = f"autoloop: {description}".replace("\0", "")
            commit = self.repository.commit_file(
                commit, self.layout.target, experiment.text, message, self.scratch / "index"
            )
        if verdict.outcome == "kept":
            self.champion = replace(self.champion, text=experiment.text, scores=experiment.fresh.first)
        elif not self.remote:
            latest = self.champion.scores + (experiment.fresh.second or self._refreshed())
            self.champion.scores = latest[-duels.REMEMBERED :]
        score = None if verdict.outcome == "crashed" else experiment.score
        gain = None if score is None else score - experiment.rival
        said = (verdict.outcome, description, redact(verdict.reason), commit, digest(experiment.text), changes)
        timing = (time.time(), seconds, time.monotonic() - self.started)
        self.journal.add(Attempt(*said, score, gain, self.champion.scores, self.champion.steady, *timing))
        if verdict.outcome == "kept":
            self.journal.follow(self.repository)
        self.on_attempt()

    def _refreshed(self) -> list[float]:
        recent = self.journal.attempts[1 - REFRESH :]
        stale = len(recent) == REFRESH - 1 and all(attempt.scores == self.champion.scores for attempt in recent)
        if stale and not self.champion.steady:
            with suppress(Crash, Tampering, TimeoutError):
                return [self.jobs[0](self.champion.text, duels.fresh_seed())]
        return []
