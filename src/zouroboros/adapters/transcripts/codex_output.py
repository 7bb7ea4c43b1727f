"""Reads the result of a Codex call from the text that the model was shown."""

import re

from zouroboros.adapters.transcripts.outcomes import Result, is_declined
from zouroboros.adapters.transcripts.values import embedded, integer, mapping, string, text_of

_OUTPUT = re.compile(r"^Output:\n?", re.MULTILINE)
_HEADER = re.compile(r"Chunk ID:|Wall time:|Process (?:exited|running)|Exit code:|Command:|Original token count:")
_EXIT_CODE = re.compile(r"(?:^Process exited with code|\AExit code:) (-?\d{1,9})\b", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d{1,20})", re.MULTILINE)
_HOST_ERROR = re.compile(
    r"(?:apply_patch verification|exec_command|write_stdin|Script|tool call) (?:failed|error)|execution error"
    r"|failed (?:to|in sandbox)|unsupported (?:custom tool )?call|command timed out|invalid patch|err(?:or)?: ",
)


def exited(code: int, text: str) -> Result:
    return Result("failure" if code else "success", text, code)


def read_output(output: object, is_shell: bool) -> tuple[Result, str]:
    """The result, and the id of the process if it is still running."""
    text = text_of(output) or string(mapping(output).get("content"))
    wrapped = embedded(text or output)
    code = integer(mapping(wrapped.get("metadata")).get("exit_code"))
    if code is not None:
        return exited(code, string(wrapped.get("output"))), ""
    if is_declined(text) or "\naborted by user" in text[:80]:
        return Result("declined"), ""
    if _HEADER.match(text):
        header, body = [*_OUTPUT.split(text, maxsplit=1), ""][:2]
        if exit := _EXIT_CODE.search(header):
            return exited(int(exit[1]), body), ""
        if running := _RUNNING.search(header):
            return Result("unknown", body), running[1]
    if _HOST_ERROR.match(text) or mapping(output).get("success") is False:
        return Result("failure", text), ""
    return Result("unknown" if is_shell or text.startswith("Script ") else "success", text), ""
