"""Takes secrets out of text. Everything that is stored, indexed or sent passes through `redact` first.

Each rule runs only on text that holds one of its clues, so clean text costs a few substring searches. Every pattern
starts at a word's edge or a fixed string and never backtracks far, so the time is linear in the text.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

MASK = "[REDACTED]"

_EDGE = r"(?:(?<![A-Za-z0-9_-])|(?<=\\[nrt])|(?<=%3D))"
_KEY_SHAPES = {
    "sk-": r"sk-(?=[\w-]{0,200}?[A-Z0-9]|[a-z]{20}|ant-|proj-)[\w-]{20,}",
    "k_live_": r"[sr]k_live_\w{10,}",
    "k_test_": r"[sr]k_test_\w{10,}",
    "sk_": r"g?sk_[A-Za-z0-9]{32,}",
    "whsec_": r"whsec_[\w+/=]{20,}",
    **{f"gh{kind}_": rf"gh{kind}_[A-Za-z0-9]{{20,}}" for kind in "pousr"},
    "_pat_": r"(?:github|dckr)_pat_[\w-]{20,}",
    "glpat-": r"glpat-[\w-]{16,}",
    "xox": r"xox[a-z]-[\w-]{10,}",
    "xapp-": r"xapp-\d-[\w-]{10,}",
    "AKIA": r"AKIA[A-Z0-9]{16,}",
    "ASIA": r"ASIA[A-Z0-9]{16}\b",
    "AIza": r"AIza[\w-]{30,}",
    "ya29.": r"ya29\.[\w-]{20,}",
    "GOCSPX-": r"GOCSPX-[\w-]{20,}",
    "hf_": r"hf_[A-Za-z0-9]{30,}",
    "npm_": r"npm_[A-Za-z0-9]{30,}",
    "pypi-Ag": r"pypi-Ag[\w-]{30,}",
    "xai-": r"xai-[A-Za-z0-9]{30,}",
    "pplx-": r"pplx-[A-Za-z0-9]{30,}",
    "r8_": r"r8_[A-Za-z0-9]{30,}",
    "SG.": r"SG\.[\w-]{16,}+\.[\w-]{16,}",
    "_api_": r"lin_api_[A-Za-z0-9]{30,}",
    "_v1_": r"do[opr]_v1_[a-f0-9]{40,}",
    "shpat_": r"shpat_[a-f0-9]{30,}",
    "sbp_": r"sbp_[a-f0-9]{30,}",
    "hvs.": r"hvs\.[\w-]{24,}",
    "AGE-": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}",
    "eyJ": r"eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*",
}
_QUOTED = r"""[bru]?(?P<quote>\\?["'`])(?P<quoted>[^\n]{1,500}?)(?P=quote)"""
_VALUE = rf"""(?:{_QUOTED}|\\?["'`]?(?P<secret>[^\s"'`]++))"""
_PASSWORD = r"pass(?:word|wd|phrase)"
_SECRET_NAME = (
    rf"(?:{_PASSWORD}|[_.-]pass|[_.-]pwd|\bpw|secret|token|credentials?|_auth"
    r"|(?:api|access|secret|private|signing|encryption|account|master|license|auth|app|client|service)[ _.-]?key"
    r"(?:_base)?|(?-i:_KEY))"
)
_NAME_ENDS = (
    "pass", "password", "passwd", "passphrase", "pw", "pwd", "secret", "token", "credential", "credentials", "auth",
    "key", "key_base",
)  # fmt: skip
_SPACE = r"[ \t]{0,40}+"

_REFERENCE = re.compile(
    r"\$[{(]|\$[A-Za-z_]+\d?\W*$|\$[A-Z_][A-Z\d_]*\b|\{[{\w]|<[\w -]+(>|$)|%[sv(]|%\w+%"
    r"|\[REDACTED\]|[*.…x]+$|[~.]{0,2}/[a-z._-]+(/|$)"
)
_CODE = re.compile(r"[&*!(\[{]*[A-Za-z_][\w.:?]*[(\[{<]|[&*]?[A-Za-z_]+(\??\.[A-Za-z_]\w*)+\W*$|\W*$|[\d.,_]{1,5}\W*$")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]{0,15}([A-Z][a-z]{1,15}|[_-][a-z]{1,15})*\W*$|[A-Z_]+\W*$|[^\x00-\x7f]+$")
_KEYWORD = re.compile(
    r"(?i)(true|false|null|none|nil|undefined|(secret)?str|string|text|bytes|bool|required|optional|await|new|the|an?)\W*$"
)
_STATE = (
    r"\w+(?:ed|ing|ly|ble|al|ary|ive|less|ent)|(?:in)?(?:correct|valid|secure)|(?:un)?(?:known|safe)|strong(?:er)?"
    r"|(?:short|long|weak)er|secret|public|private|hidden|written|broken|always|either|inside|within|already|simple"
    r"|plaintext|something|nothing|random|enough|mandatory"
)


def is_secret_name(name: str) -> bool:
    """Whether a field of this name holds a secret, whatever its value looks like."""
    return bool(_compiled(rf"(?i)(?:{_SECRET_NAME}|authorization|cookie)$").search(name))


def _literal(match: re.Match[str]) -> bool:
    """Anything but a variable or a placeholder."""
    return not _REFERENCE.match(match[match.lastgroup or 0])


def _random_looking(match: re.Match[str]) -> bool:
    """In prose, a secret must be quoted or differ from a word."""
    value = match[match.lastgroup or 0]
    is_word = _PLAIN_WORD.match(value.lstrip("*_(")) or _CODE.match(value)
    return _literal(match) and (match.lastgroup == "quoted" or not is_word)


def _assigned(match: re.Match[str]) -> bool:
    """Tell `password=hunter` from `password = form.password` and `token: str`."""
    name, sign, value = match["name"], match["sign"], match[match.lastgroup or 0]
    is_password = name.lower().lstrip("_.-").startswith("p")
    if not _literal(match) or _KEYWORD.match(value) or (len(value) < 6 and not is_password):
        return False
    is_word = bool(_PLAIN_WORD.match(value.strip("_")))
    if name == "_KEY" and not match.string.endswith(("API", "SECRET", "ACCESS", "PRIVATE"), 0, match.start()):
        return len(value) >= 16 and not is_word and _random_looking(match)
    if match.lastgroup == "quoted":
        return is_password or " " not in value
    is_code = bool(_CODE.match(value)) and not value.isdigit()
    if not (is_word or is_code):
        return True
    # A variable that is handed on: `token=token`, `password=form.password`, `login(password=given)`.
    handed_on = "," in value or ")" in value or value.lower().rpartition(".")[2] == name.lower()
    if sign == "=":
        return name.isupper() or not handed_on
    return sign.strip() in (":", "：") and (is_password or name.isupper()) and not (is_code or handed_on)


def _names_no_state(match: re.Match[str]) -> bool:
    """Tell "the password is swordfish" from "the password is wrong"."""
    return not _compiled(_STATE).fullmatch(match["secret"].lower())


def _always(match: re.Match[str]) -> bool:
    return True


# Lower-case clues, a pattern whose last group is the secret, and a test of each match.
_RULES: tuple[tuple[tuple[str, ...], str, Callable[[re.Match[str]], bool]], ...] = (
    (
        ("private key",),
        r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[^-]|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\[nr])*+[A-Za-z0-9+/=]{16,}+)*+))",
        _always,
    ),
    (("://",), r"://[^\s/:@]{0,100}+:(?P<secret>(?!\d+/)[^\s\"'<>@]{1,200}+(?:@[^\s/@\"']{1,80}+)*)(?=@)", _literal),
    (("://",), r"://(?P<secret>[A-Za-z0-9_-]{24,200}+)@", _always),
    (
        ("hooks.", "/webhooks"),
        r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,})",
        _always,
    ),
    (("sig=", "ture=", "key="), r"(?i)[?&](?:key|sig|signature|x-amz-signature)=(?P<secret>[\w%+/=-]{16,})", _always),
    (
        ("authorization",),
        rf"(?i)authorization\\?[\"']?{_SPACE}[:=]{_SPACE}\\?[\"']?"
        r"(?P<scheme>(?:bearer|basic|token|bot|apikey) +)?+(?P<secret>[\w.~+/=-]{6,}+)",
        lambda match: bool(match["scheme"]) or _random_looking(match),
    ),
    (("bearer ",), r"(?i)\bbearer +(?P<secret>[\w.~+/=-]{16,}+)", _random_looking),
    (("cookie:",), r"(?i)\bcookie: ?(?P<secret>[\w.-]{1,80}+=[^\n\"']{8,})", _always),
    (
        tuple(f"{end}=" for end in _NAME_ENDS),
        rf"(?i)(?P<name>{_SECRET_NAME})(?:\\?[\"']\]?|\*\*)?(?P<sign>{_SPACE}(?::=|=>|=(?!=)|[:：](?!:)){_SPACE}){_VALUE}",
        _assigned,
    ),
    (
        ("-pass",),
        rf"(?i)(?<![\w-])--(?:[a-z]{{1,12}}-){{0,2}}(?:{_PASSWORD}|pass) "
        rf"(?!-|(?:flags?|options?|arguments?|is|and|or|to)\b){_VALUE}",
        _literal,
    ),
    (
        ("-token", "-secret", "-apikey", "-api-key"),
        rf"(?i)(?<![\w-])--[a-z-]{{0,24}}?(?:token|secret|api-?key) (?!-){_VALUE}",
        _random_looking,
    ),
    (
        ("_key ", "token ", "password "),
        rf"(?i)(?:_secret_access_key|_authtoken|_session_token|\bpassword) {_VALUE}",
        _random_looking,
    ),
    (
        ("password ", "passwd ", "passphrase ", "passcode ", "secret ", "token ", "key "),
        rf"(?i)\b(?:{_PASSWORD}|passcode|secret|token|(?:api|access|secret)[ _-]?key)"
        rf"(?: (?:for|of|to|on)(?: [\w.@-]{{1,40}}){{1,4}}?)? (?:is|was|to)(?: now)?:? {_VALUE}",
        _random_looking,
    ),
    (("password is",), r"(?i)\bpassword is:? (?P<secret>[a-z][\w-]{5,60}+)(?![(\[]|\.\w)", _names_no_state),
    (
        tuple(f"{end}>" for end in _NAME_ENDS),
        rf"(?i)<\w{{0,30}}?{_SECRET_NAME}>(?P<secret>[^<\s]{{4,500}}+)</",
        _literal,
    ),
    (("密码", "密钥", "パスワード"), r"(?:密码|密钥|パスワード)[是为は:： ]{1,3}(?P<secret>[!-~]{6,}+)", _literal),
    (("curl ",), r"(?<= )(?:-u|--user) ?[\"']?[\w.@-]{0,100}+:(?P<secret>[^\s\"']{4,}+)", _literal),
    (("mysql", "mariadb"), rf"\b(?:mysql|mariadb)[^\n|;&]{{0,200}}? -p{_VALUE}", _literal),
    (("sshpass", " login "), rf"\b(?:sshpass|(?:docker|podman|az) login)[^\n|;&]{{0,200}}? -p {_VALUE}", _literal),
    (("redis-cli",), rf"\bredis-cli[^\n|;&]{{0,200}}? -a {_VALUE}", _literal),
)
_STEMS = ("pass", "pw", "secret", "token", "credential", "auth", "key", "hooks")
_CLUES = {clue: next((stem for stem in _STEMS if stem in clue), clue) for clues, _, _ in _RULES for clue in clues}
_CLUES_BY_STEM = {stem: [clue for clue in _CLUES if _CLUES[clue] == stem] for stem in _CLUES.values()}
"""Most clues share a stem, and are sought only in text that has it."""
_MOST_PASSES, _LONGEST_CACHED, _LONGEST_CONTEXT = 8, 1_000, 600
_SIGNS = bytes.maketrans(b":", b"=")
_LONG_RUN = b"a" * 16
_KEY_LETTERS = bytes(ord("a") if chr(byte).isalnum() or chr(byte) in "_-" else ord(" ") for byte in range(256))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _masked(text: str, pattern: str, is_secret: Callable[[re.Match[str]], bool]) -> str:
    def mask(match: re.Match[str]) -> str:
        if not is_secret(match):
            return match[0]
        start, end = match.span(match.lastgroup or 0)
        return text[match.start() : start] + MASK + text[end : match.end()]

    return _compiled(pattern).sub(mask, text)


def redact(text: str) -> str:
    """`text` with each secret replaced by `MASK`. Redacting it again changes nothing."""
    return _cached(text) if len(text) <= _LONGEST_CACHED else _redacted(text)


def redacted_start(text: str, length: int) -> str:
    """`redact(text)[:length]`, without reading far beyond that if the start is clean."""
    if len(text) <= length:
        return redact(text)[:length]
    start = text[: length + _LONGEST_CONTEXT]
    is_clean = "eyJ" not in start and redact(start) == start  # only a JWT is known by an end that may lie further on
    return (start if is_clean else redact(text))[:length]


def spans_lines(text: str) -> bool:
    """Whether a secret in `text` may span lines. If not, whole lines can be dropped before the rest is redacted."""
    return "PRIVATE KEY" in text


def _redacted(text: str) -> str:
    for _ in range(_MOST_PASSES):  # masking one secret can lay bare the name of the next
        before, text = text, _one_pass(text)
        if text == before:
            break
    return text


_cached = lru_cache(maxsize=4_096)(_redacted)  # names, paths and commands recur, and pass more than one gate


def _one_pass(text: str) -> str:
    if _LONG_RUN in text.encode("ascii", "replace").translate(_KEY_LETTERS):
        long_words = " ".join([word for word in text.split() if len(word) >= len(_LONG_RUN)])
        for clue in filter(long_words.__contains__, _KEY_SHAPES):
            text = _compiled(_EDGE + _KEY_SHAPES[clue]).sub(MASK, text)
    lower = text.lower()
    if stems := [stem for stem in _CLUES_BY_STEM if stem in lower]:
        # A second copy in which every way to write an assignment is `name=`.
        lower += lower.encode(errors="replace").replace("：".encode(), b"=").translate(_SIGNS, b" \t\\\"']*").decode()
        if found := {clue for stem in stems for clue in _CLUES_BY_STEM[stem] if clue in lower}:
            for clues, pattern, is_secret in _RULES:
                if not found.isdisjoint(clues):
                    text = _masked(text, pattern, is_secret)
    return text
