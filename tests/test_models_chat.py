"""Ollama and OpenAI-style servers: a loopback stand-in for their faults, and a real Ollama for the protocol."""

import json
import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from executors import configure, opened

from zouroboros.adapters.models import openai
from zouroboros.core import settings
from zouroboros.engine.models import ModelError, NoModel, Unreachable, runnable

REAL_OLLAMA = os.environ.get("OLLAMA_HOST")
SCHEMA = {"type": "object", "properties": {"colour": {"enum": ["red", "blue"]}}, "required": ["colour"]}
both = pytest.mark.parametrize("backend", ["ollama", "openai"])


def answer(text, read=30, written=10, reason="stop", **usage):
    """In the shapes of both APIs at once."""
    message = {"role": "assistant", "content": text}
    return 200, {
        "message": message,
        "done_reason": reason,
        "prompt_eval_count": read,
        "eval_count": written,
        "choices": [{"message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": read, "completion_tokens": written, **usage},
    }


def refusal(status, message):
    return status, {"error": {"message": message}}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        pulled = [f"2026-01-0{day + 1}T00:00:00Z" for day in range(len(self.server.models))]
        self.reply(
            200, {"models": [{"model": m, "modified_at": at} for m, at in zip(self.server.models, pulled, strict=True)]}
        )

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            able = ["embedding" if body["model"] == "vectors" else "completion"]
            known = body["model"] in self.server.models
            return self.reply(200 if known else 404, {"capabilities": able, "model_info": {"x.context_length": 4_096}})
        self.server.asked.append((body, self.headers))
        return self.reply(*self.server.replies.pop(0))

    def reply(self, status, body):
        with suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()
            while body in ("silence", "blanks") and not self.server.closing.wait(0.02):
                self.wfile.write(b" " * (body == "blanks"))
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(workspace, monkeypatch, no_ollama):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.models, server.replies, server.asked, server.closing = ["chat"], [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HTTP_PROXY", f"http://{no_ollama}")  # must not divert what is meant for this machine
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        yield server
        server.closing.set()
        server.shutdown()


def chat(workspace, backend, model="chat", **options):
    address = {"base_url": f"http://{os.environ['OLLAMA_HOST']}/v1"} if backend == "openai" else {}
    configure(workspace, "chat", backend=backend, model=model, **address, **options)
    return opened(workspace, "chat")


def test_with_no_settings_the_newest_local_chat_model_is_used(workspace, server):
    server.models = ["vectors", "nomic-embed-text", "huge:cloud"]
    with pytest.raises(NoModel, match="ollama pull"):
        opened(workspace)
    server.models[:0], server.replies = ["older", "newer"], [answer('{"colour": "red"}')]
    assert runnable(settings.load(workspace.config))["ollama"].model == "newer"
    assert opened(workspace).ask("Be brief.", "Which?", SCHEMA, temperature=0.5)[1:4] == ({"colour": "red"}, 0, 40)
    body, _ = server.asked[0]
    assert (body["model"], body["format"], body["messages"][0]["role"]) == ("newer", SCHEMA, "system")
    assert body["options"] == {"temperature": 0.5, "num_ctx": 4_096, "num_predict": 2_048}


def test_a_model_that_is_pulled_later_is_found(workspace, server):
    model = chat(workspace, "ollama", "late")
    with pytest.raises(Unreachable, match="ollama pull late"):
        model.ask("", "?")
    server.models, server.replies = ["late"], [answer("Here.")]
    assert model.ask("", "?").text == "Here."


@both
def test_a_chat_model_edits_one_file_that_fits(workspace, server, home, backend):
    model, server.replies = chat(workspace, backend), [answer("Two.\n```python\nx = 2\n```")]
    (home / "a.py").write_text("x = 1\n" * 5_000)
    for target, cause in (("a.py", "`context`"), (None, "one named file")):
        with pytest.raises(ModelError, match=cause):
            model.edit(home, "Make x two.", target)
    (home / "a.py").write_text("x = 1\n")
    model.edit(home, "Make x two.", "a.py")
    assert (home / "a.py").read_text() == "x = 2\n" and "x = 1" in server.asked[0][0]["messages"][1]["content"]


@both
def test_no_loss_of_text_is_silent(workspace, server, backend):
    model = chat(workspace, backend)
    server.replies = [answer("Half a", reason="length"), answer("Fine", read=4_090), answer("Fine", read=512)]
    assert "cut off" in model.ask("", "?").text
    for _ in range(2):
        with pytest.raises(ModelError, match="gone unread"):
            model.ask("", "word " * 1_000)


@both
@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (refusal(500, "out of memory"), "failed"),
        ((200, b"<html>"), "failed"),
        ((200, []), "failed"),
        (refusal(401, "who are you"), "unreachable"),
        (refusal(404, "no such model"), "unreachable"),
        ((200, "silence"), "timed out"),
    ],
)
def test_each_fault_is_explained(workspace, server, backend, reply, kind):
    server.replies = [reply]
    with pytest.raises(ModelError, match=r"^chat: ") as caught:
        chat(workspace, backend).ask("", "?", timeout=1 if kind == "timed out" else None)
    assert caught.value.kind == kind


@both
def test_a_server_that_is_down_is_unreachable(workspace, backend):
    with pytest.raises(Unreachable, match="does not answer"):
        chat(workspace, backend).ask("", "?")


def test_blanks_do_not_hold_off_the_time_out(workspace, server):
    server.replies = [(200, "blanks")]
    with pytest.raises(ModelError, match="no answer within"):
        chat(workspace, "openai").ask("", "?", timeout=1)


def test_only_the_named_key_is_sent_and_it_is_never_shown(workspace, server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "ambient")
    server.replies = [answer("Hi"), refusal(401, "plain-words is wrong")]
    chat(workspace, "openai").ask("", "?")
    assert "ambient" not in str(server.asked[0][1])
    model = chat(workspace, "openai", api_key_env="MY_KEY")
    with pytest.raises(Unreachable, match="MY_KEY holds no key"):
        model.ask("", "?")
    monkeypatch.setenv("MY_KEY", "plain-words")
    with pytest.raises(Unreachable, match=r"\[its key\] is wrong"):
        model.ask("", "?")
    assert server.asked[1][1]["Authorization"] == "Bearer plain-words"


def test_refused_options_are_given_up_and_a_busy_server_is_tried_again(workspace, server, monkeypatch):
    monkeypatch.setattr(openai, "PAUSES", (0,))
    complaints = ("Use max_completion_tokens", "temperature is fixed", "response_format is not supported")
    server.replies = [refusal(429, "busy"), *(refusal(400, text) for text in complaints)]
    server.replies += [answer('{"colour": "red"}', cost=0.5), refusal(429, "busy"), refusal(429, "still busy")]
    model = chat(workspace, "openai", paid=True)
    assert model.ask("", "?", SCHEMA).cost == 0.5
    assert server.asked[0][0]["response_format"]["json_schema"]["schema"] == SCHEMA
    assert server.asked[4][0].keys() == {"model", "messages", "max_completion_tokens"}
    with pytest.raises(ModelError, match="still busy"):
        model.ask("", "?")


@pytest.fixture
def real(monkeypatch):
    assert REAL_OLLAMA, "Set OLLAMA_HOST to a server that holds test-chat and test-embed"
    monkeypatch.setenv("OLLAMA_HOST", REAL_OLLAMA)


@pytest.mark.ollama
@both
def test_a_real_model_keeps_to_the_protocol(z, workspace, real, backend):
    assert opened(workspace).executor.model.startswith("test-chat")
    model = chat(workspace, backend, "test-chat", max_tokens=24)
    reply = model.ask("Be brief.", "What colour is the sky?", SCHEMA)
    assert reply.data["colour"] in ("red", "blue") and reply.tokens > 20
    assert "cut off" in chat(workspace, backend, "test-chat", max_tokens=2).ask("", "Tell a long story.").text
    assert "chat answers, with test-chat" in z.text("doctor")
    with pytest.raises(Unreachable):
        chat(workspace, backend, "absent").ask("", "?")


@pytest.mark.ollama
def test_a_real_overflow_is_noticed(workspace, real):
    model = chat(workspace, "ollama", "test-chat", context=1_024, max_tokens=4)
    with pytest.raises(ModelError, match="gone unread"):
        model.ask("", "1234567890" * 150)  # a token a digit, which is three times our estimate
