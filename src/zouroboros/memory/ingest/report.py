"""What one ingest did."""

from dataclasses import dataclass, field


@dataclass
class Report:
    """The counts are of what this run added, except `files`: how many were found."""

    sessions: int = 0
    tool_calls: int = 0
    failures: int = 0
    facts: int = 0
    skipped_lines: int = 0
    cases: int = 0
    files: int = 0
    problems: list[str] = field(default_factory=list)
