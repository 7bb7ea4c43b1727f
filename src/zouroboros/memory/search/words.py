"""Splits text into the words that are indexed and searched for.

The index keeps no copy of the text, so a fact is removed by splitting it again. A change to what `indexed` returns
therefore needs a migration that rebuilds the index.
"""

import re
import unicodedata

from zouroboros.memory.search.english import BASE_FORMS

# Patterns for other scripts are slow to compile, so `re` compiles and caches them on first use.
_HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
_UNSPACED = f"[{_HAN}\u3041-\u30fa\u30fc\uac00-\ud7a3\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3]+"
_ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]"
_ANY_WORD = r"[\w\u0900-\u0963\u0970-\u0dff]+"  # \w leaves out the vowel signs of Indic scripts
_ASCII_WORD = re.compile(r"\w+", re.ASCII)
_JOINT = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def indexed(text: str) -> list[str]:
    """Every word under which a text can be found."""
    return _split(text, every_character=True)


def sought(text: str) -> list[str]:
    """The words to look up for a query: a subset of those that the same text is indexed under."""
    return _split(text, every_character=False)


def subject(word: str) -> str:
    """The token for a word of the entity or key that a fact is about. No text splits into one."""
    return f"§{word}"


def _split(text: str, every_character: bool) -> list[str]:
    """Lower-case words in order. An identifier gives its parts in place, and its whole at the end."""
    words: list[str] = []
    wholes: list[str] = []
    if text.isascii():
        _add_spaced(_ASCII_WORD.findall(text), words, wholes)
    else:
        text = unicodedata.normalize("NFC", re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text)))
        for number, piece in enumerate(re.split(f"({_UNSPACED})", text)):
            if number % 2:
                words += map(str.__add__, piece, piece[1:])
                wholes += piece if every_character or len(piece) == 1 else _lone_ideographs(piece)
            else:
                _add_spaced(re.findall(_ANY_WORD, piece), words, wholes)
    return words + wholes


def _add_spaced(tokens: list[str], words: list[str], wholes: list[str]) -> None:
    for token in tokens:
        word = token.casefold()
        if "_" not in token and token[1:] == word[1:]:
            words.append(BASE_FORMS.get(word, word))
        else:
            parts = [part.casefold() for part in _JOINT.split(token) if part]
            words += [BASE_FORMS.get(part, part) for part in parts]
            if len(parts) > 1:
                wholes.append("".join(parts))


def _lone_ideographs(piece: str) -> list[str]:
    """An ideograph between kana is a word of its own, which no pair of characters would find."""
    return [run for run in re.findall(f"[{_HAN}]+", piece) if len(run) == 1]
