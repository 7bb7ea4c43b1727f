"""Decides what kind of mistake a failed call was."""

from zouroboros.memory.lessons import errors
from zouroboros.memory.lessons.invocations import check_slip, command_slip
from zouroboros.memory.lessons.paths import missing_path, path_slip, stale_folder_slip
from zouroboros.memory.lessons.slips import Slip
from zouroboros.memory.lessons.tools import tool_slip
from zouroboros.memory.lessons.trails import Trail


def slip_at(trail: Trail, index: int) -> Slip | None:
    """The mistake behind the failed call at `index`, unless it is plainly none."""
    failure = trail.calls[index]
    if failure.kind == "shell" and errors.is_ordinary(failure.output):
        slip = check_slip(trail, index)
    else:
        slip = _mistake(trail, index) if failure.output.strip() and not errors.CONFLICT.search(failure.output) else None
    return None if slip is None or errors.is_outage(failure.output) else slip


def _mistake(trail: Trail, index: int) -> Slip | None:
    failure = trail.calls[index]
    if not (missing := missing_path(failure)):
        return command_slip(trail, index) if failure.kind == "shell" else tool_slip(trail, index)
    if stale := stale_folder_slip(trail, index, missing):
        return stale
    lost = path_slip(trail, index, missing)
    command = None if missing.by_cd else command_slip(trail, index)
    if command and command.fixes and (any(fix.sure for fix in command.fixes) or not (lost and lost.fixes)):
        return command
    return lost
