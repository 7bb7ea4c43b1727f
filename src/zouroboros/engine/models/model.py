"""A model: questions and edits, each within its time and its budget."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from zouroboros.adapters.models import backend_of
from zouroboros.adapters.models.base import Completion, ModelError, Request, Stopped, Unreachable, timed_out
from zouroboros.core.executors import BILLING_BACKENDS, CHAT_BACKENDS, Executor
from zouroboros.core.redact import redact
from zouroboros.core.settings import Spending
from zouroboros.engine.models import calls
from zouroboros.engine.models.edits import Edit
from zouroboros.engine.models.fitting import fit, overflowed, room_of, shorten, tokens_in
from zouroboros.memory.database import connect

ATTEMPTS = 3
"""At an answer that fits its schema."""
_RETRY = "\n\nYour last answer was:\n{reply}\nIt was refused, because {complaint}. Answer again, corrected."
_EDITOR = "You are a careful programmer. Make the change that is asked for, and no other."


class Reply(NamedTuple):
    text: str
    data: Any = None  # the value that fits the schema, if there was one
    cost: float = 0.0
    tokens: int = 0
    changed: tuple[str, ...] = ()  # the files that an edit changed


class _Tab:
    """The time and money of one question or edit, over all its attempts."""

    def __init__(self, timeout: float, max_cost: float | None) -> None:
        self.timeout, self.deadline = timeout, time.monotonic() + timeout
        self.max_cost = math.inf if max_cost is None else max_cost
        self.cost, self.tokens = 0.0, 0


class Model:
    """Holds no connection and no state of a call, so threads can share it and it can be pickled."""

    def __init__(self, name: str, executor: Executor, database: Path, cap: Spending) -> None:
        self.name, self.executor, self._database, self._cap = name, executor, database, cap
        self._settled, self._problem = executor.backend != "ollama", ""
        self._settle()

    @property
    def room(self) -> int:
        """Characters of ASCII that fit: of the persona, prompt, schema and target file together."""
        return room_of(self.executor)

    def ask(
        self,
        persona: str,
        prompt: str,
        schema: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
        max_cost: float | None = None,
        temperature: float = 0,
    ) -> Reply:
        """Put a question. With a `schema`, an answer that does not fit is sent back with what is wrong."""
        persona, prompt = _clean(redact(persona)), _clean(redact(prompt))
        with self._tab(timeout, max_cost) as tab:
            request = Request(persona, "", tab.timeout, schema, temperature=temperature)
            if schema is not None:
                return self._ask_for_data(request, prompt, schema, tab)
            with self._call(request._replace(prompt=fit(prompt, self.room, persona)), tab) as completion:
                if not completion.text.strip():
                    raise ModelError("It gave an empty answer.")
            mark = "\n[... cut off at its limit of tokens ...]" if completion.cut_off else ""
            return Reply(completion.text.strip() + mark, None, tab.cost, tab.tokens)

    def edit(
        self,
        folder: Path,
        prompt: str,
        target: str | None = None,
        *,
        timeout: float | None = None,
        max_cost: float | None = None,
        temperature: float = 0,
    ) -> Reply:
        """Have files in `folder` changed. If none is changed in place, the reply's fenced block becomes `target`."""
        with self._tab(timeout, max_cost) as tab:
            edit = Edit(folder, target, _clean(prompt), in_place=self.executor.backend not in CHAT_BACKENDS)
            listing = edit.listing(self.room // 2)
            text = fit(edit.prompt, self.room, listing) + listing + edit.instruction
            request = Request(_EDITOR, text, tab.timeout, None, edit.folder, target, temperature=temperature)
            try:
                with self._call(request, tab) as completion:
                    changed = edit.conclude(completion.text, completion.cut_off)
            except BaseException:
                edit.abandon()
                raise
            return Reply(completion.text, None, tab.cost, tab.tokens, changed)

    def _ask_for_data(self, request: Request, prompt: str, schema: Mapping[str, Any], tab: _Tab) -> Reply:
        from zouroboros.engine.models.answers import Form, Misfit  # jsonschema is slow to import

        form, retry = Form(schema), ""
        text = fit(prompt, self.room, request.system, form.instruction) + form.instruction
        for _ in range(ATTEMPTS):
            try:
                with self._call(request._replace(prompt=text + retry), tab) as completion:
                    return Reply(completion.text, form.read(completion.text), tab.cost, tab.tokens)
            except Misfit as misfit:
                complaint = "it was too long, and was cut off" if completion.cut_off else str(misfit)
                retry = _clean(redact(_RETRY.format(reply=shorten(redact(completion.text), 300), complaint=complaint)))
        raise ModelError(
            f"None of {ATTEMPTS} answers fitted the schema. Try a stronger model. In the last, {complaint}."
        )

    def _settle(self) -> None:
        """Ollama says which model it would use, and how much that can read."""
        try:
            if not self._settled:
                self.executor, self._settled = backend_of(self.executor).probe(self.executor), True
        except Unreachable as error:  # the call will raise it, so that it is on record
            self._problem = str(error)

    @contextmanager
    def _tab(self, timeout: float | None, max_cost: float | None) -> Iterator[_Tab]:
        """Any error that leaves this names the executor, holds no secret, and has the cost of all attempts."""
        tab = _Tab(self.executor.timeout if timeout is None else min(timeout, self.executor.timeout), max_cost)
        try:
            self._settle()
            yield tab
        except ModelError as error:
            raise type(error)(f"{self.name}: {shorten(redact(str(error)), 1_000)}", tab.cost, tab.tokens) from None

    @contextmanager
    def _call(self, request: Request, tab: _Tab) -> Iterator[Completion]:
        """One call, booked before and settled after. It counts as failed if the body cannot use the completion."""
        if time.monotonic() >= tab.deadline:
            raise timed_out(request)
        executor, asked = self.executor, tokens_in(request.system + request.prompt)
        with closing(connect(self._database)) as db:
            cap = self._cap if executor.paid else None
            booking = calls.book(db, self.name, tab.deadline - time.monotonic(), cap, *self._bounds(asked, tab))
            started = time.monotonic()
            cost, tokens = booking.allowance, 0  # all of it, unless we learn better
            ok, why = None, "interrupted"
            try:
                try:
                    if not self._settled:
                        raise Unreachable(self._problem)
                    left = max(tab.deadline - started, 0.001)
                    completion = backend_of(executor).complete(
                        executor, request._replace(timeout=left, max_cost=booking.allowance or None)
                    )
                    cost, tokens = self._charge(completion, asked)
                except ModelError as error:
                    cost = cost if isinstance(error, Stopped) else error.cost
                    raise
                finally:
                    tab.cost, tab.tokens = tab.cost + cost, tab.tokens + tokens
                self._vet(completion, asked)
                yield completion._replace(text=_clean(completion.text))
                ok, why = True, ""
            except Exception as error:
                ok, why = False, error.kind if isinstance(error, ModelError) else type(error).__name__
                raise
            finally:
                calls.settle(db, booking.id, cost, tokens, time.monotonic() - started, ok, why or None)

    def _bounds(self, asked: int, tab: _Tab) -> tuple[float, float]:
        """The least that must be left to make a call, and the most to set aside for it."""
        executor, left = self.executor, tab.max_cost - tab.cost
        if not executor.paid:
            return 0, 0
        worst = executor.price.of(asked, executor.reply_tokens)
        if left < max(worst - calls.CRUMB, calls.CRUMB):
            raise calls.OverBudget(f"${max(left, 0):.4g} is left of the cost limit, too little for another call.")
        # A price bounds one turn, but an agent takes any number. With no price, only a bill can cost anything.
        bounded = executor.backend in (*CHAT_BACKENDS, "command") if worst else executor.backend not in BILLING_BACKENDS
        return worst, worst if bounded else max(worst, min(left, executor.max_cost))

    def _charge(self, completion: Completion, asked: int) -> tuple[float, int]:
        """Cost and tokens, as the backend gave them or else as we estimate them."""
        read = completion.input_tokens or asked
        written = completion.output_tokens or tokens_in(completion.text)
        cost = completion.cost or self.executor.price.of(read, written)
        return cost, read + written

    def _vet(self, completion: Completion, asked: int) -> None:
        if completion.fault:
            raise ModelError(completion.fault)
        read, written = completion.input_tokens, completion.output_tokens
        if self.executor.backend in CHAT_BACKENDS and overflowed(self.executor.context, asked, read, written):
            raise ModelError(
                f"The server read {read:,} tokens and its context was full, so part of the prompt may have gone"
                " unread. Set `context` to what the server allows, or ask for less."
            )


def _clean(text: str) -> str:
    """Without lone surrogates, which cannot be sent or stored."""
    return text.encode(errors="replace").decode()
