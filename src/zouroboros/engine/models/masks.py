"""Redaction that can be undone, so that a model can rewrite a file without seeing or losing the secrets in it."""

import re

from zouroboros.core.redact import MASK, redact

_STEM = MASK.removesuffix("]")
_PLACEHOLDER = re.compile(re.escape(_STEM) + r"-\d+\]")


class Masks:
    """Gives each secret a numbered placeholder. Only those of `file` are ever put back."""

    def __init__(self, file: str, prompt: str) -> None:
        self._taken = set(_PLACEHOLDER.findall(file + prompt))
        self._placeholders: dict[str, str] = {}
        self._marks_in_file = file.count(_STEM)
        self.file = self._hide(file)
        self._secrets = {placeholder: secret for secret, placeholder in self._placeholders.items()}
        self.prompt = self._hide(prompt)

    @property
    def used(self) -> bool:
        return bool(self._placeholders)

    def restore(self, text: str) -> str | None:
        """A new text of the file with its secrets back, or None if a mark would be left in place of something."""
        text = _PLACEHOLDER.sub(lambda found: self._secrets.get(found[0], found[0]), text)
        return None if text.count(_STEM) > self._marks_in_file else text

    def appear_in(self, content: bytes) -> bool:
        return any(placeholder.encode() in content for placeholder in self._placeholders.values())

    def _hide(self, text: str) -> str:
        first, *pieces = redact(text).split(MASK)
        parts, position = [first], len(first)
        for number, piece in enumerate(pieces, start=1):
            end = len(text) - len(piece) if number == len(pieces) else _resumption(text, piece, position)
            parts += [self._placeholder(text[position:end]), piece]
            position = end + len(piece)
        return "".join(parts)

    def _placeholder(self, secret: str) -> str:
        if secret == MASK:
            return MASK
        number = len(self._placeholders)
        while secret not in self._placeholders:
            number += 1
            if (placeholder := f"{_STEM}-{number}]") not in self._taken:
                self._taken.add(placeholder)
                self._placeholders[secret] = placeholder
        return self._placeholders[secret]


def _resumption(text: str, piece: str, position: int) -> int:
    """Where the secret that starts at `position` ends, given the `piece` of plain text that follows it."""
    return max(text.find(piece, position + 1), position)
