"""What a run leaves for a person: results.tsv, a chart, and a summary with the final diff."""

import csv
import io
import re
from html import escape
from pathlib import Path

from msgspec import Struct

from zouroboros.core import documents
from zouroboros.core.clock import iso
from zouroboros.core.program import Program
from zouroboros.engine import duels
from zouroboros.skills.autoloop.journal import Journal

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 360, 80, 700, 50, 310


class Row(Struct, frozen=True):
    commit: str
    metric: float | None
    status: str  # keep, discard or crash
    description: str
    reason: str
    at: float
    seconds: float


class Report(Struct, frozen=True, kw_only=True):
    baseline: float | None = None
    best: float | None = None  # from the final measurement, like `baseline`; None if that could not be made
    gain_error: float | None = None  # the standard error of their difference
    final_pairs: int = 0
    gained: bool = False  # by more than two standard errors
    experiments: int = 0  # the rows of results.tsv, of which the baseline is the first
    kept: int = 0
    cost: float = 0.0
    stopped: str
    branch: str | None = None
    results: str | None = None
    summary: str | None = None
    chart: str | None = None


def rows(program: Program, journal: Journal) -> list[Row]:
    began = journal.began
    mean, spread = duels.level(began.scores)
    noise = f"The standard deviation of {len(began.scores)} runs is {spread:.3g}."
    found = [Row(began.commit, program.direction * mean, "keep", "baseline", noise, began.at, began.seconds)]
    for a in journal.attempts:
        status = {"kept": "keep", "crashed": "crash"}.get(a.outcome, "discard")
        metric = None if a.score is None else program.direction * a.score
        found.append(Row(a.commit, metric, status, a.description, a.reason, a.at, a.seconds))
    return found


def write_results(path: Path, found: list[Row]) -> None:
    text = io.StringIO()
    table = csv.writer(text, delimiter="\t", lineterminator="\n")
    table.writerow(("commit", "metric", "status", "description", "timestamp", "duration_ms"))
    for row in found:
        # No measurement is "nan", never a 0 that could pass for the best. A leading ' is for spreadsheets.
        metric = "nan" if row.metric is None else f"{row.metric:.6{'g' if 0 < abs(row.metric) < 1e-3 else 'f'}}"
        description = re.sub(r"^(?=[-=+@])", "'", row.description.replace('"', "'"))
        table.writerow(
            (row.commit[:7], metric, row.status, description, iso(round(row.at)), round(1_000 * row.seconds))
        )
    documents.write(path, text.getvalue())


def verdict(program: Program, report: Report) -> str:
    if not report.kept:
        return f"Nothing was kept: {program.metric} stays at {report.baseline:g}."
    if report.best is None or report.baseline is None:
        return "No gain is claimed, because the final measurement could not be made. Run it again with --resume."
    change = report.best - report.baseline
    share = f" ({change / abs(report.baseline):+.1%})" if report.baseline else ""
    error = f", standard error {report.gain_error:.2g}" if report.gain_error else ""
    doubt = "" if report.gained else " That shows no gain."
    return (
        f"{program.metric}: {report.baseline:g} → {report.best:g}{share} in a final, fresh measurement{error}.{doubt}"
    )


def tally(report: Report) -> str:
    return (
        f"Experiments: {report.experiments}. Kept: {report.kept}. Cost: ${report.cost:.2f}. Stopped: {report.stopped}."
    )


def summary(program: Program, report: Report, found: list[Row], diff: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", diff)))
    lines = [
        f"# Autoloop: {_cell(program.name)}\n",
        f"{_cell(verdict(program, report))}\n",
        f"{_cell(tally(report))} The result is on the branch `{report.branch}`.\n",
        "![Progress](progress.svg)\n",
        "| | Status | Metric | Idea | Why |\n|---|---|---|---|---|",
    ]
    for number, row in enumerate(found):
        metric = "" if row.metric is None else f"{row.metric:g}"
        lines.append(f"| {number} | {row.status} | {metric} | {_cell(row.description)} | {_cell(row.reason[:300])} |")
    return "\n".join([*lines, "\n## Final diff\n", f"{fence}diff\n{diff}\n{fence}" if diff else "None.", ""])


def chart(program: Program, found: list[Row]) -> str:
    """Each experiment as a dot, and the best so far as a line. An outlier sits on the edge."""
    kept = [row.metric for row in found if row.status == "keep" and row.metric is not None]
    measured = [row.metric for row in found if row.metric is not None]
    reach = (max(kept) - min(kept)) / 2 or max(measured) - min(measured)
    low, high = max(min(measured), min(kept) - reach), min(max(measured), max(kept) + reach)

    def x(number: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * number / max(1, len(found) - 1), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (min(max((value - low) / (high - low), 0), 1) if high > low else 0.5), 1)

    marks, line = [], f"M{LEFT} {y(kept[0])}"
    for value in sorted({low + (high - low) * n / 4 for n in range(5)}):
        marks.append(f'<path d="M{LEFT} {y(value)}H{RIGHT}" stroke="#e5e7eb"/>')
        marks.append(f'<text x="{LEFT - 10}" y="{y(value) + 4}" text-anchor="end">{value:.4g}</text>')
    for number, row in enumerate(found):
        tip = f"<title>{number}: {escape(_printable(row.description))} ({row.status})</title>"
        if number % -(-len(found) // 12) == 0:
            marks.append(f'<text x="{x(number)}" y="{BOTTOM + 32}" text-anchor="middle">{number}</text>')
        if row.metric is None:
            colour = "#dc2626" if row.status == "crash" else "#9ca3af"
            marks.append(f'<text x="{x(number)}" y="{BOTTOM + 17}" fill="{colour}" text-anchor="middle">×{tip}</text>')
            continue
        style = 'r="5" fill="#059669"' if row.status == "keep" else 'r="3.5" fill="#9ca3af"'
        marks.append(f'<circle cx="{x(number)}" cy="{y(row.metric)}" {style}>{tip}</circle>')
        line += f"H{x(number)}V{y(row.metric)}" if row.status == "keep" else ""
    title = f"{program.metric} by experiment ({'higher' if program.direction > 0 else 'lower'} is better)"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif"'
        f' font-size="12" fill="#374151">\n<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>\n'
        f'<text x="{LEFT}" y="26" font-size="15">{escape(_printable(title))}</text>\n'
        f'<text x="{RIGHT - 210}" y="26" fill="#059669">● kept</text><text x="{RIGHT - 155}" y="26" fill="#9ca3af">●'
        f' discarded</text><text x="{RIGHT - 65}" y="26" fill="#dc2626">× crashed</text>\n'
        + "\n".join(marks)
        + f'\n<path d="{line}H{RIGHT}" fill="none" stroke="#059669" stroke-width="2"/>\n</svg>\n'
    )


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _cell(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|])", r"\\\1", _printable(text))
