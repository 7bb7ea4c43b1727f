"""One sitting of autoloop: check the program, measure the baseline or resume, search, measure afresh, report."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from zouroboros.adapters.repository import Repository, Worktree
from zouroboros.core import documents, program
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError
from zouroboros.core.redact import redact
from zouroboros.core.settings import Settings
from zouroboros.core.workspace import Workspace, lock, private_folder
from zouroboros.engine import duels, runs
from zouroboros.engine.models import OverBudget, open_model
from zouroboros.engine.trial import Crash, Tampering
from zouroboros.memory import tracker
from zouroboros.memory.database import Database
from zouroboros.skills.autoloop import cluster, reports
from zouroboros.skills.autoloop.experiment import diff
from zouroboros.skills.autoloop.journal import Began, Journal, Step
from zouroboros.skills.autoloop.readonly import ReadOnly
from zouroboros.skills.autoloop.reports import Report, Row
from zouroboros.skills.autoloop.rig import Layout, Rig
from zouroboros.skills.autoloop.search import Job, Search

FINAL_SHARE = 0.25
"""The most of the time limit that is held back for the final measurement."""


@dataclass
class Sitting:
    workspace: Workspace
    db: Database
    settings: Settings
    path: Path
    tell: Callable[[str], None]
    show: Callable[[int, Row], None]

    def __post_init__(self) -> None:
        self.program = program.load(self.path)
        self.repository = Repository(self.path.resolve().parent)
        self.layout = self._located()

    def run(self, executor: str | None, resume: bool, dry_run: bool, jobs: int | None, address: str | None) -> Report:
        model = open_model(self.workspace, self.settings, executor)
        subject = str(self.path.resolve())
        journal = self._resumed(subject) if resume else None
        if self.repository.has_uncommitted_work() and not journal:
            self.tell("It starts from the last commit. Your uncommitted work is neither used nor touched.")
        if any(str(self.repository.root) in command for command in (self.program.run, self.program.extract)):
            self.tell("A command names your checkout by its full path, and will not see the candidates there.")
        for limit in self.program.unenforced:
            self.tell(f"Passed on to the executor, but not enforced: {limit}")
        if dry_run:
            ReadOnly(self.path.parent, [] if self.program.setup else self.program.read_only, self.path)
            return Report(stopped="this was a dry run")
        started = time.monotonic() - (journal.elapsed if journal else 0)
        scratch = self.workspace.state / "autoloop" / f"work-{digest(subject)}"
        with self._jobs(scratch, journal, jobs, address, started + self.program.max_seconds) as crew:
            journal = journal or self._begun(subject, crew[0], started)
            folder = private_folder(self.workspace.state / "autoloop" / journal.id)
            pair, end = 3 * journal.began.pace + 0.2, crew[0].deadline
            wanted = pair if journal.steady else duels.FINAL_PAIRS * pair
            for job in crew:
                job.deadline -= max(pair, min(FINAL_SHARE * self.program.max_seconds, wanted))

            def on_attempt() -> None:
                found = reports.rows(self.program, journal)
                reports.write_results(folder / "results.tsv", found)
                self.show(len(found) - 1, found[-1])

            on_attempt()
            search = Search(
                self.layout, self.repository, journal, model, crew, bool(address), scratch, started, on_attempt
            )
            final, stopped = duels.Pairs(), "it was interrupted"
            with suppress(KeyboardInterrupt):
                stopped = search.run()
                crew[0].deadline = max(end, time.monotonic() + 2 * pair)  # without one pair there is nothing to report
                known = duels.Pairs(journal.best_scores[:1], journal.began.scores[:1]) if journal.steady else None
                if journal.kept:
                    with suppress(Tampering):
                        final = duels.rematch(crew[0], search.champion.text, self._text(journal.began.commit), known)
        report = self._report(journal, folder, final, stopped)
        self._track(journal, report, search)
        if search.fault and not isinstance(search.fault, OverBudget) and not any(a.diff for a in journal.attempts):
            raise ZouroborosError(f"{str(search.fault).rstrip('.')}. Mend the executor, then go on with --resume.")
        return report

    def _located(self) -> Layout:
        root, folder = self.repository.root.resolve(), self.path.resolve().parent
        target = (folder / self.program.target).resolve()
        if not target.is_relative_to(root) or target == self.path.resolve():
            raise ZouroborosError(f"{self.path}: the target file {self.program.target} must be another file in {root}.")
        name = target.relative_to(root).as_posix()
        if self.repository.mode(self.repository.head, name) not in ("100644", "100755"):
            raise ZouroborosError(
                f"{self.path}: the target file {self.program.target} is no file in the last commit. Commit it, or"
                " correct `## Target File`."
            )
        if any((folder / listed).resolve() == target for listed in self.program.read_only):
            raise ZouroborosError(f"{self.path}: {self.program.target} is both the target and read-only. Remove one.")
        text = self.repository.text(self.repository.head, name)
        if "\ufffd" in text or len(text) > documents.MAX_DOCUMENT:
            raise ZouroborosError(f"{self.path}: the target {self.program.target} must be UTF-8 text of at most 1 MiB.")
        if any(map(os.path.isabs, self.program.read_only)):
            raise ZouroborosError(f"{self.path}: give each of the Read-Only Files relative to this file's folder.")
        return Layout(self.program, folder.relative_to(root).as_posix(), name)

    def _resumed(self, subject: str) -> Journal | None:
        if not (id := runs.latest(self.db, "autoloop", subject)):
            self.tell("There is no run to resume, so this is a new one.")
            return None
        journal = Journal(self.db, id, Step)
        if journal.began.yardstick != self.program.yardstick:
            raise ZouroborosError(
                f"{self.path} now measures in another way than that run did. Start anew, without --resume."
            )
        if not journal.is_ours(self.repository.tip(journal.began.branch)):
            raise ZouroborosError(
                f"{journal.began.branch} has commits of yours, and was left alone. Start without --resume."
            )
        return journal

    @contextmanager
    def _jobs(
        self, scratch: Path, journal: Journal | None, count: int | None, address: str | None, deadline: float
    ) -> Iterator[list[Job]]:
        commit = journal.began.commit if journal else self.repository.head

        def desk(number: int) -> Rig:
            return Rig(Worktree.add(self.repository, scratch.resolve() / str(number), commit), self.layout)

        with ExitStack() as stack:
            stack.enter_context(lock(scratch.with_suffix(".lock"), f"Autoloop is already running on {self.path}."))
            self.repository.remove_worktrees(scratch)  # those of a sitting that was killed
            stack.callback(self.repository.remove_worktrees, scratch)
            private_folder(scratch)
            if journal:
                journal.follow(self.repository)
            desks = [desk(0)]
            remote = address and stack.enter_context(cluster.workers(address, desks[0].tree.root, self.layout, count))
            desks += [desk(number) for number in range(1, len(remote) if remote else count or 1)]
            for rig in () if remote else desks:
                rig.prepare(self.program.max_seconds)
            yield [Job(rig, remote[n] if remote else rig.measure, deadline) for n, rig in enumerate(desks)]

    def _begun(self, subject: str, gauge: Job, started: float) -> Journal:
        commit, began_at = self.repository.head, time.monotonic()
        try:
            scores = duels.baseline(gauge, self._text(commit))
            pace = (time.monotonic() - began_at) / len(scores)
            responsive = not self.program.setup or self._responds(gauge, scores)
        except (Crash, Tampering, TimeoutError) as fault:
            why = redact(str(fault)) or "Measuring it took the whole of Max duration."
            raise ZouroborosError(
                f"{self.path}: the baseline fails, so nothing was tried. {why[0].upper()}{why[1:]}\nThe commands run"
                " in a fresh checkout of the last commit. Commit what they need, or make it in `## Setup`."
            ) from None
        slug = "-".join(re.findall(r"\w+", self.program.name.lower()))[:50] or "program"
        branch = self.repository.new_branch(f"autoloop/{slug}-{time.strftime('%Y%m%d')}", commit)
        began = Began(
            self.program.yardstick, commit, branch, scores, responsive, pace, time.time(), time.monotonic() - started
        )
        return Journal(self.db, runs.start(self.db, "autoloop", subject, began), Step)

    def _responds(self, gauge: Job, scores: list[float]) -> bool:
        """Whether a broken target shows. It does not if the setup built it once, and the runs use that build."""
        mean, spread = duels.level(scores)
        try:
            if abs(gauge("(this is not the target\n", duels.fresh_seed()) - mean) > 4 * spread:
                return True
        except (Crash, Tampering):
            return True
        self.tell(
            f"The score holds even with {self.program.target} broken. If Setup builds it, build in the Run Command."
        )
        return False

    def _report(self, journal: Journal, folder: Path, final: duels.Pairs, stopped: str) -> Report:
        found, sign = reports.rows(self.program, journal), self.program.direction
        branch = journal.began.branch
        if not journal.follow(self.repository):
            branch = self.repository.new_branch(branch, journal.best_commit)
        summary, chart = folder / "summary.md", folder / "progress.svg"
        report = Report(
            baseline=found[0].metric,
            best=None if journal.kept else found[0].metric,
            experiments=len(found),
            kept=len(journal.kept),
            cost=journal.spent,
            stopped=stopped,
            branch=branch,
            results=str(folder / "results.tsv"),
            summary=str(summary),
            chart=str(chart),
        )
        if final.first:
            best, baseline = (fmean(sign * score for score in side) for side in (final.first, final.second))
            error = duels.standard_error(final)
            report = replace(report, baseline=baseline, best=best, gain_error=error, final_pairs=len(final.first))
            report = replace(report, gained=sign * (best - baseline) > 2 * (error or 0))
        changes = diff(self._text(journal.began.commit), self._text(journal.best_commit), self.layout.target)
        reports.write_results(folder / "results.tsv", found)
        documents.write(summary, reports.summary(self.program, report, found, redact(changes)))
        documents.write(chart, reports.chart(self.program, found))
        return report

    def _track(self, journal: Journal, report: Report, search: Search) -> None:
        """For Skill Effectiveness. A run that found nothing to keep is neither a success nor a failure."""
        gained = report.gained
        broken = search.fault and not isinstance(search.fault, OverBudget)
        if gained or broken:
            run = tracker.Execution(journal.id, "autoloop", "success" if gained else "failure", time.time())
            error = None if gained else str(search.fault)
            tracker.record(self.db, [run._replace(duration_ms=round(1_000 * journal.elapsed), error=error)])

    def _text(self, commit: str) -> str:
        return self.repository.text(commit, self.layout.target)
