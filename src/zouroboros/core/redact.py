"""Takes secrets out of text. Everything that is stored, indexed or sent passes through `redact` first."""

import re

MASK = "[REDACTED]"


def redact(text: str) -> str:
    return re.sub(r"\bsk-[\w-]{20,}", MASK, text)
