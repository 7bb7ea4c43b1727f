"""Streams the lines of a transcript to the reader of its format, and can stop and carry on at any line."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from zouroboros.adapters.transcripts import claude, codex
from zouroboros.adapters.transcripts.conversation import Conversation, Place
from zouroboros.adapters.transcripts.harvest import Harvest
from zouroboros.adapters.transcripts.tools import label
from zouroboros.adapters.transcripts.values import UNREADABLE, mended, string
from zouroboros.core.clock import parse_time
from zouroboros.core.digest import digest
from zouroboros.core.errors import ZouroborosError

LONGEST_LINE = 32 << 20
BUFFER, PAUSE_BYTES, PAUSE_LINES = 2 << 20, 4 << 20, 2_000
_TIMESTAMP = re.compile(rb'"timestamp": ?"(\d{4}-[\w:.+-]{5,40})"')


class State(msgspec.Struct):
    place: Place
    format: claude.ClaudeState | codex.CodexState | None = None
    lines: int = 0


def is_compressed(path: Path) -> bool:
    return path.suffix == ".zst"


def began(path: Path) -> float:
    """The first time that a transcript names, or else when the file was last written."""
    with suppress(ZouroborosError), path.open("rb") as file:
        if not is_compressed(path) and (first := _TIMESTAMP.search(file.read(16_384))):
            return parse_time(first[1].decode())
    return path.stat().st_mtime


class Reader:
    def __init__(self, path: Path, harvest: Harvest, offset: int = 0, saved: bytes = b"") -> None:
        """Start at the top of the file, or at the `offset` where an earlier reader `saved` its state."""
        self.path, self.harvest, self.offset = path, harvest, offset
        if saved:
            self._state = msgspec.json.decode(saved, type=State)
        else:
            name = path.name.removesuffix(".zst").removesuffix(".jsonl").encode(errors="replace").decode()
            self._state = State(Place(label(name), began(path)))
        self._format = self._reader_of_format()

    @property
    def unrecognised(self) -> bool:
        return self._state.format is None and self._state.lines > 0

    def saved(self) -> bytes:
        return msgspec.json.encode(self._state)

    def read(self, file: IO[bytes]) -> Iterator[None]:
        """Fill the harvest, pausing now and then. `offset` and `saved` are in step with it at each pause."""
        if not is_compressed(self.path):
            file.seek(self.offset)
            yield from self._read(file)
            return
        import zstandard

        try:
            stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)
            yield from self._read(io.BufferedReader(stream, BUFFER))
        except zstandard.ZstdError as error:
            raise OSError(str(error)) from error

    def _read(self, file: IO[bytes]) -> Iterator[None]:
        state, pause = self._state, self.offset + PAUSE_BYTES
        while line := file.readline(LONGEST_LINE):
            size, is_whole = len(line), line[-1:] == b"\n"
            if size == LONGEST_LINE and not is_whole:
                while not is_whole and (line := file.readline(BUFFER)):
                    size, is_whole = size + len(line), line[-1:] == b"\n"
                line = b"too long"
            elif not self.offset:
                line = line.removeprefix(BOM_UTF8)
            if not line.isspace():
                try:
                    self._take(line)
                except UNREADABLE:
                    if not is_whole:  # the host is still writing it
                        return
                    self.harvest.broken.append(digest(state.place.session, state.place.thread, state.lines))
                state.lines += 1
            self.offset += size
            if self.offset > pause or not state.lines % PAUSE_LINES:
                pause = self.offset + PAUSE_BYTES
                yield

    def _take(self, line: bytes, may_mend: bool = True) -> None:
        try:
            if reader := self._format or self._recognise(line):
                reader.read(line, self._state.lines)
        except msgspec.DecodeError:
            if not may_mend:
                raise
            self._take(mended(line), may_mend=False)

    def _recognise(self, line: bytes) -> claude.Claude | codex.Codex | None:
        record = msgspec.json.decode(line, type=dict)
        kind = string(record.get("type"))
        is_old_header = not kind and {"id", "timestamp"} <= record.keys() <= {"id", "timestamp", "instructions", "git"}
        if kind in codex.LAYERS or kind in codex.ITEMS or is_old_header or "record_type" in record:
            self._state.format = codex.CodexState()
        elif kind in claude.RECORD_TYPES:
            self._state.format = claude.ClaudeState()
        self._format = self._reader_of_format()
        return self._format

    def _reader_of_format(self) -> claude.Claude | codex.Codex | None:
        format, talk = self._state.format, Conversation(self._state.place, self.harvest)
        if isinstance(format, claude.ClaudeState):
            return claude.Claude(self.path, format, talk)
        return codex.Codex(format, talk) if format else None
