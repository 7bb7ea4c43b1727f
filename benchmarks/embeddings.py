"""Recall with and without vectors, through the command line and a real Ollama.

OLLAMA_HOST=... python benchmarks/embeddings.py DATA/recall --model nomic-embed-text
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean


def ask(home, *arguments):
    command = [sys.executable, "-m", "zouroboros", *map(str, arguments), "--json"]
    environment = os.environ | {"HOME": home, "ZOUROBOROS_WORKSPACE": home}
    return json.loads(subprocess.run(command, env=environment, cwd=home, stdout=subprocess.PIPE, check=True).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="nomic-embed-text")
    options, scores = parser.parse_args(), defaultdict(list)
    for facts in sorted(options.data.resolve().glob("*.facts.jsonl")):
        with tempfile.TemporaryDirectory() as home:
            ask(home, "config", "set", "embeddings.model", options.model)
            ask(home, "memory", "import", facts)
            ask(home, "memory", "cases", "add", facts.with_name(facts.name.replace("facts", "cases")))
            without = ask(home, "memory", "eval")["scores"]
            ask(home, "memory", "embed")
            with_vectors = ask(home, "memory", "eval")["scores"]
        scores[facts.name.partition(".")[0].partition("-")[0]] += [(without[id], with_vectors[id]) for id in without]
    for kind, pairs in scores.items():
        before, after = map(fmean, zip(*pairs, strict=True))
        better, worse = sum(new > old for old, new in pairs), sum(new < old for old, new in pairs)
        print(f"{kind}: {before:.3f} without, {after:.3f} with; of {len(pairs)} cases {better} better, {worse} worse")


if __name__ == "__main__":
    main()
