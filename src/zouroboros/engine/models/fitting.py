"""Making a prompt fit a context. Sizes are UTF-8 bytes, which follow tokens better than characters do."""

from zouroboros.adapters.models.base import ModelError
from zouroboros.core.executors import Executor

BYTES_A_TOKEN = 3
"""Fewer than English or code usually has."""
OWN_WORDS = 900
"""Kept free for the chat template, our instructions, and the complaint in a retry."""
_MARK = "\n[... {:,} characters left out to fit ...]\n"
_LEAST = 200


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def tokens_in(text: str) -> int:
    return -(-size(text) // BYTES_A_TOKEN)


def room_of(executor: Executor) -> int:
    return (executor.context - executor.reply_tokens) * BYTES_A_TOKEN - OWN_WORDS


def overflowed(context: int, estimated: int, read: int, written: int) -> bool:
    """Whether a server's counts show that it dropped text, which Ollama does without a word.

    Where its context is smaller than we were told, it reads far less than we sent, and that is a power of two.
    """
    if read <= context <= read + written:
        return True
    return read >= 500 and estimated > 1.5 * read and any((read + slack).bit_count() == 1 for slack in range(-5, 6))


def fit(prompt: str, room: int, *whole: str) -> str:
    """`prompt`, cut down if need be so that it fits beside the texts that must stay `whole`."""
    left = room - sum(map(size, whole))
    if left < min(size(prompt), _LEAST):
        raise ModelError(
            f"The persona, schema and file take {room - left:,} bytes, and leave too little of the {room:,} that fit."
            " Raise the executor's `context`, or choose another."
        )
    return shorten(prompt, left)


def shorten(text: str, room: int) -> str:
    """At most `room` bytes: the start and the end of `text`, with a mark where its middle was."""
    if size(text) <= room:
        return text
    content, half = text.encode(errors="replace"), max(room - len(_MARK.format(len(text))), 2) // 2
    head, tail = content[:half].decode(errors="ignore"), content[-half:].decode(errors="ignore")
    return head + _MARK.format(len(text) - len(head) - len(tail)) + tail
