"""Takes secrets out of text. Everything that is stored, indexed or sent passes through `redact` first.

Each rule runs only on text that holds one of its clues, so clean text costs a few substring searches. Every pattern
starts at a word's edge or a fixed string and never backtracks far, so the time is linear in the text.
"""

import re
from collections.abc import Callable
from functools import cache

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
_QUOTED = r"""(?P<quote>\\?["'`])(?P<quoted>[^\n]{1,500}?)(?P=quote)"""
_VALUE = rf"""(?:{_QUOTED}|\\?["'`]?(?P<secret>[^\s"'`]++))"""
_PASSWORD = r"pass(?:word|wd|phrase)"
_SECRET_NAME = (
    rf"(?:{_PASSWORD}|[_.-]pass|[_.-]pwd|secret|token|credentials?|_auth"
    r"|(?:api|access|secret|private|signing|encryption|account|master|license|auth|app|client|service)[ _.-]?key"
    r"(?:_base)?|(?-i:_KEY))"
)
_NAME_ENDS = (
    "pass",
    "password",
    "passwd",
    "phrase",
    "pwd",
    "secret",
    "token",
    "credential",
    "credentials",
    "auth",
    "key",
    "_base",
)
_SPACE = r"[ \t]{0,40}+"

_REFERENCE = re.compile(
    r"\$[{(]|\$[A-Za-z_]+\d?\W*$|\$[A-Z_][A-Z\d_]*\b|\{[{\w]|<[\w -]+(>|$)|%[sv(]|%\w+%"
    r"|\[REDACTED\]|[*.…x]+$|[~.]{0,2}/[a-z._-]+(/|$)"
)
_CODE = re.compile(r"[&*!(\[{]*[A-Za-z_][\w.:?]*[(\[{<]|[&*]?[A-Za-z_]+(\??\.[A-Za-z_]\w*)+\W*$|\W*$|[\d.,_]{1,5}\W*$")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]{0,15}([A-Z][a-z]{1,15}|[_-][a-z]{1,15})*\W*$|[A-Z_]+\W*$|[^\x00-\x7f]+$")
_KEYWORD = re.compile(r"(?i)(true|false|null|none|nil|undefined|str|string|bytes|required|optional|await|new)\W*$")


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
    if not _literal(match) or _KEYWORD.match(value):
        return False
    is_password = "pass" in name.lower()
    if name == "_KEY" and not match.string.endswith(("API", "SECRET", "ACCESS", "PRIVATE"), 0, match.start()):
        return len(value) >= 16 and _random_looking(match) and not _PLAIN_WORD.match(value)
    if match.lastgroup == "quoted":
        return is_password or (len(value) >= 6 and " " not in value)
    if _CODE.match(value) and not (is_password and value.isdigit()):
        return False
    if not _PLAIN_WORD.match(value):
        return is_password or len(value) >= 6
    passed_on = value[-1] in ",)" or any(clue in value.lower() and value.islower() for clue in ("passw", name.lower()))
    if sign == "=":
        return name.isupper() or not passed_on
    ends_line = match.string[match.end() : match.end() + 1] in ("", "\n", "\r")
    return ":" in sign and "=" not in sign and (is_password or name.isupper()) and ends_line and not passed_on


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
    (("sig=", "ture="), r"(?i)[?&](?:sig|signature|x-amz-signature)=(?P<secret>[\w%+/=-]{16,})", _always),
    (
        ("authorization",),
        rf"(?i)authorization\\?[\"']?{_SPACE}[:=]{_SPACE}\\?[\"']?(?:(?:bearer|basic|token|bot|apikey) +)?+"
        r"(?P<secret>[\w.~+/=-]{6,}+)",
        _random_looking,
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
        rf"(?i)(?<![\w-])--(?:[a-z]{{1,12}}-){{0,2}}(?:{_PASSWORD}|pass) (?!-|(?:flag|option|is|and|or|to)\b){_VALUE}",
        _literal,
    ),
    (
        ("-token", "-secret", "-api"),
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
    (("password is",), r"(?i)\bmy (?:\w{1,20} )?password is (?P<secret>\w{6,40})(?=[.,]?(?:\n|$))", _always),
    (("密码", "密钥", "パスワード"), r"(?:密码|密钥|パスワード)[是为は:： ]{1,3}(?P<secret>[!-~]{6,}+)", _literal),
    (("curl ",), r"(?<= )(?:-u|--user) ?[\"']?[\w.@-]{0,100}+:(?P<secret>[^\s\"']{4,}+)", _literal),
    (("mysql", "mariadb"), rf"\b(?:mysql|mariadb)[^\n|;&]{{0,200}}? -p{_VALUE}", _literal),
    (("sshpass", " login "), rf"\b(?:sshpass|(?:docker|podman|az) login)[^\n|;&]{{0,200}}? -p {_VALUE}", _literal),
)
_ROOTS = (
    "pass",
    "pwd",
    "secret",
    "token",
    "credential",
    "auth",
    "key",
    "://",
    "bearer ",
    "cookie:",
    "curl ",
    "sql",
    "mariadb",
    " login ",
    "hooks.",
    "/webhooks",
    "sig=",
    "ture=",
)
"""ASCII text that has none of these meets no rule."""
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
    if _LONG_RUN in text.encode("ascii", "replace").translate(_KEY_LETTERS):
        for clue, shape in _KEY_SHAPES.items():
            if clue in text:
                text = _compiled(_EDGE + shape).sub(MASK, text)
    lower = text.lower()
    if not text.isascii() or any(map(lower.__contains__, _ROOTS)):
        # A second copy in which every way to write an assignment is `name=`.
        lower += lower.encode(errors="replace").replace("：".encode(), b"=").translate(_SIGNS, b" \t\\\"']*").decode()
        for clues, pattern, is_secret in _RULES:
            if any(map(lower.__contains__, clues)):
                text = _masked(text, pattern, is_secret)
    return text
