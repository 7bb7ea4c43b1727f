"""A verdict for a terminal, as Markdown, as JSON and as JUnit XML. In each, quoted text stays text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree import ElementTree

import msgspec

from zouroboros.interfaces.cli.output import inert, one_line
from zouroboros.skills.evaluate.verdict import Report

GOOD, UNKNOWN = ("APPROVED", "passed", "met", "approve"), ("UNVERIFIED", "not run", "unverified")
LINES_SHOWN = 15


class Entry(NamedTuple):
    section: str
    status: str
    title: str
    detail: str
    quoted: str = ""


def terminal(report: Report) -> None:
    from zouroboros.interfaces.cli.report import heading, show

    def styled(status: str, width: int = 0) -> tuple[str, str]:
        return status.ljust(width), "green" if status in GOOD else "yellow" if status in UNKNOWN else "red"

    show((one_line(report.goal), "bold"))
    section = ""
    for entry in _entries(report):
        if entry.section != section:
            heading(section := entry.section)
        show(styled(entry.status, 11), one_line(entry.title), (f"  {one_line(entry.detail, 600)}", "dim"), indent=2)
        lines = entry.quoted.splitlines()
        for line in lines[:LINES_SHOWN] if entry.section == "Seal" else lines[-LINES_SHOWN:]:
            show((line[:200], "dim"), indent=13)
    show()
    for line in (*_scores(report), *report.notes):
        show(line)
    show(styled(report.decision), f"  {one_line(report.reason, 600)} ", (f"({report.id})", "dim"))


def markdown(report: Report) -> str:
    blocks = [f"# {report.decision}: {_escaped(report.goal)}", _escaped(f"{report.reason} ({report.id})")]
    blocks += map(_escaped, (*_scores(report), *report.notes))
    section = ""
    for entry in _entries(report):
        if entry.section != section:
            blocks.append(f"## {(section := entry.section)}")
        blocks.append(f"**{entry.status}**: {_escaped(entry.title)}  \n{_escaped(entry.detail)}".rstrip())
        if quoted := inert(entry.quoted):
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", quoted)))
            blocks.append(f"{fence}\n{quoted}\n{fence}")
    return "\n\n".join(blocks)


def junit(report: Report) -> str:
    """The decision is a case too, so that a viewer is green only for APPROVED. Votes are no cases."""

    def legal(text: str) -> str:
        return re.sub("[\ufffe\uffff]", "", inert(text))

    decision = Entry(
        "Decision", report.decision, "decision", report.reason, "\n".join((*_scores(report), *report.notes))
    )
    suite = ElementTree.Element("testsuite", name=legal(one_line(report.goal)))
    for entry in (*(entry for entry in _entries(report) if entry.section != "Consensus"), decision):
        case = ElementTree.SubElement(suite, "testcase", classname=entry.section, name=legal(entry.title))
        tag = "skipped" if entry.status in UNKNOWN and entry is not decision else "failure"
        if entry.status in GOOD:
            ElementTree.SubElement(case, "system-out").text = legal(f"{entry.detail}\n{entry.quoted}".strip())
        else:
            ElementTree.SubElement(case, tag, message=legal(entry.detail)).text = legal(entry.quoted)
    counts = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in counts.items()}
    suites = ElementTree.Element("testsuites")
    suites.append(suite)
    ElementTree.indent(suites)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suites, "unicode")


FORMATS: dict[str, Callable[[Report], str]] = {
    "markdown": markdown,
    "junit": junit,
    "json": lambda report: msgspec.json.format(msgspec.json.encode(report)).decode(),
}
ENDINGS = {".md": "markdown", ".xml": "junit", ".json": "json"}


def _entries(report: Report) -> Iterator[Entry]:
    for breach in report.breaches:
        yield Entry("Seal", "changed", breach.file, breach.what, breach.diff)
    for check in report.checks:
        output = check.output if check.status == "failed" else ""
        yield Entry("Checks", check.status.replace("_", " "), f"{check.name}: {check.command}", check.detail, output)
    for number, found in enumerate(report.criteria, 1):
        quotes = [
            f"{e.file}:{e.line}: {e.quote}" + (f"  [refused: {e.fault}]" if e.fault else "") for e in found.evidence
        ]
        yield Entry(
            "Criteria", found.status, f"{number}. {found.text}", found.reason, found.output or "\n".join(quotes)
        )
    for vote in report.consensus.votes if report.consensus else ():
        yield Entry("Consensus", vote.vote, f"{vote.role} ({vote.adviser})", vote.argument)


def _scores(report: Report) -> Iterator[str]:
    if first := report.semantic:
        figures = f"score {first.score:.2f}, goal alignment {first.goal_alignment:.2f}, drift {first.drift:.2f}"
        yield f"Stage 2, by {first.judge}: {first.decision}, {figures}."
    if second := report.consensus:
        yield f"Stage 3, called by {second.trigger}: {second.decision}. {second.error or ''}".strip()


def _escaped(text: str) -> str:
    line = re.sub(r"[\\`*_\[\]<>|~&#!@$]|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(inert(text).split()))
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", line)
