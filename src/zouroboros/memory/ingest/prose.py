"""Finds the statements in a message: its prose, without pasted logs, code, pleasantries and go-aheads."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from zouroboros.adapters.transcripts.harvest import Speaker
from zouroboros.core.redact import MASK, redact, spans_lines

FACT_LENGTH = 900
MOST_FACTS: dict[Speaker, int] = {"user": 6, "agent": 2}
LONGEST_MESSAGE = 40_000

_ENOUGH: dict[Speaker, tuple[int, int]] = {"user": (2, 2), "agent": (3, 4)}
_FILLER_WORDS = """
    a about absolutely acknowledged actually add again agree agreed ah ahead ahh all already alright also amazing an
    and any anything anyway apply approach approve approved are as ask at away awesome back be been before both
    brilliant but bye can carry change changes cheers commit committed complete completed continue cool correct could
    definitely did do does doing done else everything exactly excellent fair fantastic far fine finish finished first
    fix fixed for from further go going good goodbye got gotcha great have hello help here hey hi hm hmm how i i'd
    i'll i'm idea if implement implementation in indeed is it it'll it's its just k keep know left let let's lets lgtm
    like look looks make makes me mind more morning much my need needed next nice no nope not noted now of off oh ok
    okay on one option or out pass passed passes passing perfect plan please pls problem proceed proceeding push
    pushed ready really recommended remaining requested response rest resume retry right run same second see seems
    sense ship should so sorry sounds start step steps still stop suggested sure task thank thanks that that's the
    them then there these thing things think this those thx time to today too try understood up very wait want was way
    we welcome well were what what's whatever when where why will with wonderful work worked working works worries
    would y ya yea yeah yep yes you you're your yup
    bitte danke gut ja mach nein weiter bien gracias merci non oui si sí vale да давай нет продолжай спасибо хорошо
"""
_FILLER = frozenset(_FILLER_WORDS.split())
_CJK_FILLER = re.compile(
    "好的?|是的?|对的?|可以|继续|谢谢你?|没问题|明白|收到|完成|[请吧了啊嗯行]"
    "|はい|いいえ|お願いします|続けて(?:ください)?|ありがとう(?:ございます)?|了解(?:です)?|네|계속(?:해|하세요)?|감사합니다"
)
_CJK = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")
_PASTED = re.compile(
    r"""\s*+(?:
        \[?\d{4}[-/]\d\d[-/]\d\d[T\ ]\d\d: | \[?\d\d:\d\d:\d\d | [A-Z][a-z]{2}\ +\d+\ \d\d:\d\d:\d\d
      | \[?(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|FAIL(?:ED)?|PASS(?:ED)?)(?:[]:\t]|\ \ |\ \S+[:/]|$)
      | Traceback\ \( | File\ ".*",\ line | at\ \S+(?:\ \(|:\d|\(\S+:\d) | goroutine\ \d | npm\ (?:ERR|WARN)
      | ok\ +\t | \?\ +\t | E[ ]{3}
      | [\w./-]++:\d+(?::\d+)?(?::|\ \+0x|$) | [\w.]*+(?<=Error):\ | [\w.]*+(?<=Exception):\
      | [$%❯➜⎿⏺●]\ | \S+@\S+[:\ ]\S*\ ?[$%\#]\ | === | --- | \+\+\+ | @@ | diff\ --git | [│┃├└┌╭╰─━]
      | [{}\]] | "[^"\n]*":\ | //\ | </?\w[^>\n]*>$ | \[Image[^\]]*\]$ | \[Pasted\ text | \w+=\S+\ \w+=\S+\ \w+=
    ) | \t | \ {4,}+(?![-*]\ |\d+\.\ )""",
    re.VERBOSE,
)
_COURTESY = re.compile(
    r"(?i)\W*(?:would you like|do you want|want me to|shall I|should I|let me (?!explain|summar|clarify)|now let me"
    r"|is there anything|anything else|what would you like|how (?:can|may) I|feel free"
    r"|if you(?:'d| would) like|API Error|you've hit your|claude (?:ai )?usage limit|prompt is too long)"
)
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)]) ")
_LONG_PATH = re.compile(r"(?<![\w:/])/[\w.-]+/[\w.-]+/")
_BREAKS = ("\n", ". ", "。", " ")


def facts_in(text: str, speaker: Speaker) -> list[str]:
    if len(text) > LONGEST_MESSAGE:  # what a person says stands before and after a long paste
        text = redact(text)
        text = text[: LONGEST_MESSAGE // 2] + "\n\n" + text[-LONGEST_MESSAGE // 2 :].partition("\n")[2]
    elif spans_lines(text):
        text = redact(text)
    found = (piece for piece in pieces(_paragraphs(text, speaker)) if says_something(piece, *_ENOUGH[speaker]))
    return list(islice(found, MOST_FACTS[speaker]))


def says_something(text: str, least: int, among: int, filler: frozenset[str] = _FILLER) -> bool:
    """Whether `text` has `least` words that are not filler, or one fewer `among` that many words in all."""
    text = text[:300].replace(MASK, "").lower().replace("’", "'").replace("never mind", "")
    weight = 0.0
    if not text.isascii():
        text, letters = _CJK.subn(" ", _CJK_FILLER.sub(" ", text))
        weight = letters / 2
    words = 0
    for word in (match[0] for match in _WORD.finditer(text)):
        words += len(word) > 1 or word.isalpha()
        weight += len(word) > 1 and word not in filler
        if weight >= least:
            break
    return weight >= least or (weight >= least - 1 and words >= among)


def pieces(paragraphs: Iterable[str]) -> Iterator[str]:
    """Join short paragraphs and split long ones, into texts of up to FACT_LENGTH."""
    piece = ""
    for paragraph in paragraphs:
        if piece and len(piece) + len(paragraph) >= FACT_LENGTH and len(piece) >= FACT_LENGTH // 4:
            yield piece
            piece = ""
        piece = f"{piece}\n{paragraph}" if piece else paragraph
        if len(piece) > FACT_LENGTH:
            piece, start = redact(piece), 0
            while len(piece) - start > FACT_LENGTH:
                breaks = (piece.rfind(mark, start + FACT_LENGTH // 2, start + FACT_LENGTH) + 1 for mark in _BREAKS)
                end = next(filter(None, breaks), start + FACT_LENGTH)
                yield piece[start:end].strip()
                start = end
            piece = piece[start:].strip()
    if piece:
        yield piece


def _paragraphs(text: str, speaker: Speaker) -> Iterator[str]:
    for paragraph in _outside_code(text).split("\n\n"):
        lines = [line for line in paragraph.split("\n") if line and not line.isspace()]
        kept = [line.strip() for line in lines if not _is_pasted(line)]
        if speaker == "agent":
            if kept and _COURTESY.match(kept[0]) and len(kept[0]) < 200:
                continue
            kept = [line.lstrip("# ").replace("**", "") for line in kept if line[:3] not in ("|--", "| -", "|:-")]
        elif len(lines) > 3 and _is_log(lines, len(lines) - len(kept)):  # only its edges can be the person's words
            kept = [line for line in kept if line in (lines[0].strip(), lines[-1].strip())]
        if kept:
            yield "\n".join(kept)


def _is_log(lines: list[str], pasted: int) -> bool:
    if sum(bool(_BULLET.match(line)) for line in lines) > 1:
        return False
    return max(pasted, sum(bool(_LONG_PATH.search(line)) for line in lines)) >= max(3, len(lines) / 2)


def _is_pasted(line: str) -> bool:
    is_code = line.endswith(("{", "};", ");")) or (len(line) > 200 and " " not in line and line.isascii())
    return is_code or bool(_PASTED.match(line))


def _outside_code(text: str) -> str:
    """The text without its fenced blocks, except those of one short line, which are often the point."""
    parts = text.replace("\r\n", "\n").split("```")
    for n in range(1, len(parts), 2):
        code = parts[n].split("\n", 1)[-1].strip()
        parts[n] = f"`{code}`" if code and "\n" not in code and len(code) <= 120 else "\n"
    return "".join(parts)
