"""One version of the target on trial against the best so far."""

import re
from dataclasses import dataclass, field
from difflib import unified_diff
from statistics import fmean

from zouroboros.core.wording import plural
from zouroboros.engine import duels, trial
from zouroboros.engine.duels import Gauge
from zouroboros.engine.trial import Crash, Verdict

_COMMENT = re.compile(r"(?m)(?:^|\s)(?:#|//|--\s).*|(?s:/\*.*?\*/|\"\"\".*?\"\"\"|<!--.*?-->)")
_SEED = re.compile(
    r"(?i)((?:(?<![a-z\d])seed|random_?state|\bdefault_rng|\bRandom(?=\()|\bPRNGKey|\bsrand)"
    r"[\s\"':=(]{1,20}(?:int = )?)\d+"
)


@dataclass
class Champion:
    text: str
    scores: list[float]
    steady: bool  # no version has ever given two different scores in this run
    responsive: bool = True  # the metric is known to depend on the target, or has given no cause for doubt


@dataclass
class Experiment(trial.Trial):
    gauge: Gauge
    champion: Champion
    text: str
    description: str
    faults: list[str] = field(default_factory=list)
    paired: bool = False  # the champion runs beside it, because its own scores come from another load or machine
    score: float | None = None
    rival: float = 0.0  # the champion's score that it is compared with
    fresh: duels.Pairs = field(default_factory=duels.Pairs)

    def objections(self) -> list[str]:
        new, old = _code(self.text), _code(self.champion.text)
        if new != old and _SEED.sub(r"\1", new) == _SEED.sub(r"\1", old):
            return [*self.faults, "it changes only a random seed, which is luck and no improvement"]
        return self.faults

    def is_empty(self) -> bool:
        return self.text == self.champion.text

    def measure(self) -> Verdict | None:
        seed, (self.rival, spread) = duels.fresh_seed(), duels.level(self.champion.scores)
        self.score = self.gauge(self.text, seed)
        if self.paired:
            try:
                self.rival = self.gauge(self.champion.text, seed)
            except Crash as crash:
                return Verdict("inconclusive", f"The best version so far could not be measured beside it. {crash}")
        if duels.promising(self.score - self.rival, spread, self.is_simpler(), self.paired):
            return None
        return Verdict("discarded", "It is no better than the best so far.")

    def confirm(self) -> Verdict:
        assert self.score is not None
        _, spread = duels.level(self.champion.scores)
        seen = duels.Pairs([self.score], [self.rival]) if self.champion.steady else None
        duel = duels.duel(self.gauge, self.text, self.champion.text, spread, self.is_simpler(), seen)
        self.fresh, count, self.champion.steady = duel.pairs, len(duel.pairs.first), duel.exact
        if count:
            self.score, self.rival = fmean(duel.pairs.first), fmean(duel.pairs.second)
        evidence = "a second run gave the same" if duel.exact else f"{plural(count, 'fresh pair')} of runs"
        if duel.better:
            return Verdict("kept", f"It is better ({evidence}).")
        if duel.no_worse:
            return Verdict("kept", f"It is simpler, and no worse ({evidence}).")
        return Verdict("inconclusive", f"Its first run was promising, but that did not hold ({evidence}).")

    def is_simpler(self) -> bool:
        """Fewer lines and fewer tokens of code. Dropping comments or joining lines is not that."""
        (lines, tokens), (had_lines, had_tokens) = (_size(text) for text in (self.text, self.champion.text))
        return self.champion.responsive and lines < had_lines and tokens <= had_tokens - 3


def diff(before: str, after: str, name: str) -> str:
    return "\n".join(unified_diff(before.splitlines(), after.splitlines(), f"a/{name}", f"b/{name}", lineterm=""))


def _code(text: str) -> str:
    return "\n".join(line.rstrip() for line in _COMMENT.sub("", text).splitlines() if line.strip())


def _size(text: str) -> tuple[int, int]:
    code = _code(text)
    return len(code.splitlines()), len(re.findall(r"\w+|\S", code))
