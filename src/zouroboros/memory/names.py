"""The specific things that a text names: files, symbols, tickets, wikilinks and proper nouns."""

import re

WIKILINK = re.compile(r"\[\[(?=\w)([^\[\]|#\n]{1,200})(?:[|#][^\[\]\n]{0,200})?\]\]")
_TOKEN = re.compile(r"[\w.-]{4,100}")
_SYMBOL = re.compile(
    r"""  [\w.-]*[^\W\d_]\w\.[a-z][a-z0-9]+[\w.-]*  # config.yaml, service.mailer
        | \w[\w.-]+\.[chrm]                         # parser.c
        | \.[a-z][\w.-]{4,}                         # .gitignore, but no bare extension
        | [\w.]*[a-z]{2}[A-Z][\w.]*                 # parseConfig, paths.RepoRoot
        | [\w.]*[^\W\d_]_[^\W_][\w.]*               # parse_config, API_URL
        | [A-Z]{2,}-\d{2,}                          # ENT-109
        | --[a-z]+(?:-[a-z]+)+                      # --raw-transcript
    """,
    re.VERBOSE,
)
# Capitals in the middle of a sentence, so that "The" and headings do not pass for names.
_PROPER = re.compile(r"(?<![\w'-])[a-z]{1,30},? ([A-Z][a-z]{2,30}(?: [A-Z][a-z]{2,30}){0,4})(?![\w-]|\.\w)")
_CALENDAR = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(days?)?|(jan|febr)uary|march|april|may|june|july|august"
    r"|(septem|octo|novem|decem)ber|jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec"
)


def fold(name: str) -> str:
    """One spelling for a name, in a form that SQLite's lower() agrees with."""
    name = name.strip()
    return name.lower() if name.isascii() else name


def is_speaker(entity: str, key: str | None, source: str | None) -> bool:
    """The entity of a keyless turn in a conversation is who spoke, not what it is about."""
    return bool(source) and not key and "." not in entity


def named_by(text: str, entity: str | None, key: str | None) -> set[str]:
    """What a fact names beyond doubt. A bare entity with no key may only be who said it."""
    return symbols(text) | ({fold(entity)} if entity and (key or "." in entity) else symbols(entity or ""))


def symbols(text: str) -> set[str]:
    tokens = {token.rstrip(".-") for token in _TOKEN.findall(text) if not token.isalpha() or not token[1:].islower()}
    found = {fold(token) for token in tokens if _SYMBOL.fullmatch(token)}
    return found | wikilinks(text)


def wikilinks(text: str) -> set[str]:
    return {fold(name) for name in WIKILINK.findall(text)} if "[[" in text else set()


def proper_nouns(text: str) -> set[str]:
    """Candidates only: whether one is an ordinary word depends on the rest of the memory."""
    return {name for name in map(fold, _PROPER.findall(text)) if not _CALENDAR.fullmatch(name)}
