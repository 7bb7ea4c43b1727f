"""Times the whole `zouroboros ingest` process against `json.loads` over the same lines.

    python benchmarks/ingest.py DATA [--megabytes 150] [--padding code] [--one-file] [--runs 3]

DATA holds transcripts/claude-code/: real sessions from which file contents and most progress records were removed.
They are padded back to their real average size, and repeated as other projects' sessions until there is enough.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import count, cycle
from pathlib import Path

SESSION_BYTES = 1_300_000
CODE = '\tif err := store.Save(ctx, "step", id); err != nil {\n\t\treturn fmt.Errorf("saving %s: %w", id, err)\n\t}\n'
PROSE = "the quick brown fox jumps over the lazy dog and then goes back to sleep "
PADDINGS = {
    "code": "code with many escapes, in file contents and progress records",
    "results": "plain text in every tool result, failures included",
    "details": "plain text in toolUseResult",
    "writes": "plain text in the input of every call of Write or Edit",
    "huge": "plain text in one progress record for each session",
}
IDS = re.compile(r'("(?:uuid|leafUuid|sessionId|id|tool_use_id)":"|/Users/)')


def line(record: object) -> str:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"


def with_code(records: list[dict], growth: float) -> str:
    """The session, `growth` times as large: progress records are a third of its lines, and file contents the rest."""
    results = [record for record in records if isinstance(record.get("toolUseResult"), dict)]
    lines = []
    for n, record in enumerate(records):
        lines.append(record)
        if n % 2:
            shared = {name: value for name, value in record.items() if name not in ("message", "toolUseResult")}
            lines.append(shared | {"type": "progress", "data": {"type": "bash_progress", "output": CODE * 3}})
    missing = growth * sum(len(line(record)) for record in records) - sum(len(line(record)) for record in lines)
    repeats = max(0, round(missing / max(1, len(results)) / len(json.dumps(CODE))))
    for record in results:
        # A file that was read stands in the transcript twice: as shown to the model, and in the details.
        shown = repeats // 2 if "file" in record["toolUseResult"] else 0
        record["toolUseResult"]["originalFile"] = CODE * (repeats - shown)
        if shown:
            record["message"]["content"][0]["content"] = CODE * shown
    return "".join(map(line, lines))


def with_prose(records: list[dict], padding: str) -> str:
    """The session at the average size. `json.loads` is at its fastest on long strings without escapes."""
    contents = (record.get("message", {}).get("content") for record in records)
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    holders = {
        "results": [b for b in blocks if b["type"] == "tool_result" and isinstance(b["content"], str)],
        "details": [r["toolUseResult"] for r in records if isinstance(r.get("toolUseResult"), dict)],
        "writes": [b["input"] for b in blocks if b.get("name") in ("Write", "Edit")],
    }.get(padding)
    if not holders:
        holders = [{"type": "progress"}]
        records = records + holders
    repeats = (SESSION_BYTES - sum(len(line(record)) for record in records)) // len(holders) // len(PROSE)
    for holder in holders:
        holder["content"] = f"{holder.get('content', '')}\n{PROSE * repeats}"
    return "".join(map(line, records))


def build(data: Path, folder: Path, size: int, padding: str, one_file: bool) -> None:
    files = sorted((data / "transcripts" / "claude-code").glob("*.jsonl"))
    growth = SESSION_BYTES * len(files) / sum(file.stat().st_size for file in files)
    for n, file in zip(count(), cycle(files)):
        records = [json.loads(text) for text in file.read_bytes().splitlines()]
        session = with_code(records, growth) if padding == "code" else with_prose(records, padding)
        session = IDS.sub(rf"\g<1>{n // len(files)}", session)
        if one_file:
            session = re.sub(r'"sessionId":"[^"]*"', '"sessionId":"one"', session)
        with (folder / ("one.jsonl" if one_file else f"{n}.jsonl")).open("ab") as out:
            size -= out.write(session.encode())
        if size <= 0:
            return


def parse(folder: Path) -> float:
    start = time.perf_counter()
    for path in folder.iterdir():
        with path.open("rb") as file:
            for text in file:
                json.loads(text)
    return time.perf_counter() - start


def ingest(folder: Path) -> tuple[float, float, str]:
    """Seconds, peak memory in MB, and the report, with an empty memory."""
    command = [Path(sys.executable).with_name("zouroboros"), "ingest", "--json", folder]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as out:
        start = time.perf_counter()
        child = subprocess.Popen(command, env={"HOME": home}, stdout=out)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit("zouroboros ingest failed")
        out.seek(0)
        return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), line(json.load(out))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--megabytes", type=int, default=150)
    parser.add_argument("--padding", choices=PADDINGS, default="code", help="; ".join(map(": ".join, PADDINGS.items())))
    parser.add_argument("--one-file", action="store_true", help="put everything in one session, in one file")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build(options.data, folder, options.megabytes * 1_000_000, options.padding, options.one_file)
        ratios = []
        for _ in range(options.runs):
            baseline = parse(folder)
            seconds, memory, report = ingest(folder)
            ratios.append(seconds / baseline)
            print(
                f"json.loads {baseline:.2f} s   ingest {seconds:.2f} s   ratio {ratios[-1]:.2f}   peak {memory:.0f} MB"
            )
    print(f"{report}median ratio {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
