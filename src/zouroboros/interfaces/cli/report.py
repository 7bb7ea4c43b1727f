"""Scorecards, trials and diffs, as a person reads them."""

from collections.abc import Iterable
from difflib import unified_diff
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from zouroboros.engine import metrics, playbooks
from zouroboros.engine.change import Diff, Row
from zouroboros.engine.playbook_trial import Result
from zouroboros.engine.scorecard import Line, Scorecard
from zouroboros.interfaces.cli.output import inert, one_line, plural, say
from zouroboros.memory.database import Database

STYLES = {
    **dict.fromkeys(("HEALTHY", "kept"), "green"),
    **dict.fromkeys(("WARNING", "inconclusive", "awaiting_approval"), "yellow"),
    **dict.fromkeys(("CRITICAL", "reverted", "blocked"), "red"),
}
CAUSES_SHOWN = 5
FEW = 5


def show(*parts: str | tuple[str, str], indent: int = 0) -> None:
    """Print text, wrapped under its own indent. A part may be a pair of text and style."""
    console = Console()
    text = Text.assemble(*(inert(part) if isinstance(part, str) else (inert(part[0]), part[1]) for part in parts))
    if console.is_terminal:
        console.print(Padding(text, (0, 0, 0, indent), expand=False))
    else:
        say(" " * indent + text.plain)


def heading(title: str) -> None:
    show(("\n" + title, "bold"))


def scorecard(card: Scorecard, verbose: bool = False) -> None:
    measured = [line for line in card.metrics if line.value is not None]
    if card.composite is None:
        show(("No score: nothing is measured yet", "bold"), f" (as of {card.as_of[:10]})")
    else:
        trend = "" if card.trend is None else f" ({card.trend:+g})"
        scope = f"{len(measured)} of {len(card.metrics)} metrics measured, as of {card.as_of[:10]}"
        show((f"Health {card.composite:.0f} of 100{trend}", "bold"), f"  {scope}")
    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
    for title in ("Metric", "Value", "Target", "Trend", "Samples", "Status"):
        table.add_column(title, justify="left" if title in ("Metric", "Status") else "right", no_wrap=True)
    for line in card.metrics:
        target = f"{'≥' if metrics.named(line.name).rises else '≤'} {_value(line.name, line.target, 0)}"
        status = Text(line.status + " (few samples)" * (0 < line.samples < FEW), STYLES.get(line.status, "dim"))
        table.add_row(line.name, _value(line.name, line.value), target, _trend(line), f"{line.samples or '-'}", status)
    Console().print(table)
    for line in card.metrics if not verbose else ():
        if line.status == "HEALTHY" and "at random" in line.detail:
            show((f"{line.name}: {line.detail}.", "dim"), indent=2)
    if card.opportunities:
        heading("Most to win")
    details = {line.name: line.detail for line in card.metrics}
    for chance in card.opportunities:
        show(
            f"up to +{chance.impact:g}  ",
            (chance.metric, "bold"),
            f": {details[chance.metric]}. {chance.action}",
            indent=2,
        )
    explained = [line for line in card.metrics if verbose or line.value is None]
    if explained:
        heading("Behind the values" if verbose else "Not measured, so left out of the score")
    for line in explained:
        show((line.name, "bold"), f": {line.detail}", indent=2)


def results(tried: Iterable[Result], live: bool = True) -> None:
    heading("Tried")
    if not (tried := list(tried)):
        show("No playbook has anything to do.", indent=2)
    for each in tried:
        result(each, live)


def result(trial: Result, live: bool = True) -> None:
    """`live` adds the commands that lead on from here."""
    outcome = trial.would or trial.outcome
    label = ("dry run, would be " if trial.would else "") + outcome.replace("_", " ")
    name = playbooks.offered()[trial.playbook].name if trial.playbook in playbooks.offered() else ""
    show((f"{trial.playbook} {name}: ", "bold"), (label.upper(), STYLES.get(outcome, "")), f"  {trial.id}", indent=2)
    show(f"{trial.summary}. {trial.reason}", indent=4)
    for moved in trial.metrics:
        if moved.before != moved.after or moved.metric == "Memory Recall":
            worse = sum(after < before for before, after in moved.cases.values())
            cases = f" ({plural(len(moved.cases) - worse, 'case')} better, {worse} worse)" if moved.cases else ""
            before, after = (_value(moved.metric, value) for value in (moved.before, moved.after))
            show(f"{moved.metric}: {before} → {after}{cases}", indent=4)
    for item in trial.report[:CAUSES_SHOWN]:
        show(f"- {_report_line(item)}", indent=4)
    if live and len(trial.report) > CAUSES_SHOWN:
        show(f"All {len(trial.report)}, with examples: zouroboros history {trial.id}", indent=4)
    if live and trial.outcome == "kept":
        show((f"To take it back: zouroboros undo {trial.id}", "dim"), indent=4)


def evidence(trial: Result) -> None:
    """What `result` leaves out."""
    for item in trial.report if any("examples" in item for item in trial.report) else ():
        heading(f"{item['cause']} ({item['failures']})")
        for example in item["examples"]:
            show(one_line(example), indent=2)
    if trial.passed_over:
        heading("Alternatives that did not stand")
    for reason in trial.passed_over:
        show(reason, indent=2)


def diff(db: Database, change: Diff) -> None:
    """The whole of a change, with nothing left out."""
    for name, (old, new) in change.weights.items():
        say(f"  recall.weights.{name}: {old:g} → {new:g} ({new / old - 1:+.1%})")
    for row in (row for row in change.rows if row.table != "tunings"):
        for sign, side in (("-", row.before), ("+", row.after)):
            if side and side.get("active") != 0:  # a case in reserve is as good as absent
                say(f"  {sign} {row.table}: {_row_line(db, row.table, side)}")
    for file in change.files:
        before, after = ((text or "").splitlines() for text in (file.before, file.after))
        say("\n".join(unified_diff(before, after, file.path, file.path, lineterm="")))


def _row_line(db: Database, table: str, row: Row) -> str:
    if table == "recall_cases":
        return f"{row['query']!r} (from a {row['origin'].replace('_', ' ')})"
    if table != "links":
        return " ".join(f"{name}={value!r}" for name, value in row.items() if value is not None)
    ends = [db.execute("SELECT text FROM facts WHERE seq = ?", (row[end],)).fetchone() for end in ("source", "target")]
    return f"[{row['evidence']}] " + "  ↔  ".join(one_line(end[0], 50) if end else "(removed)" for end in ends)


def _report_line(item: dict[str, Any]) -> str:
    if "cause" in item:
        return f"{item['cause']}: {plural(item['failures'], 'failure')} in {plural(item['sessions'], 'session')}"
    return "; ".join(map(str, item.values()))


def _value(metric: str, value: float | None, digits: int = 1) -> str:
    if value is None:
        return "-"
    return f"{100 * value:+.{digits}f} pts" if metric == "Episode Velocity" else f"{value:.{digits}%}"


def _trend(line: Line) -> str:
    if line.trend is None:
        return "-"
    points = round(100 * line.trend, 1)
    return f"{'↑' if points > 0 else '↓'} {abs(points):g}" if points else "→"
