"""Vectors: against a loopback stand-in for the protocol's faults, and against a real Ollama for meaning."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from memories import load

REAL_OLLAMA = os.environ.get("OLLAMA_HOST")
TOPICS = (("car", "automobile"), ("doctor", "physician"), ("cake", "gateau"))


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"models": [{"model": "nomic-embed-text:latest", "digest": self.server.digest}]})

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.texts += texts
        vectors = [[float(any(word in text for word in topic)) for topic in TOPICS] for text in texts]
        self.reply(*((500, {"error": "out of memory"}) if self.server.failing else (200, {"embeddings": vectors})))

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def ollama(z, tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.digest, server.texts, server.failing = "first", [], False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        facts = [{"id": word, "text": f"The {word} is ready"} for word, _ in TOPICS]
        load(z, tmp_path, facts, [{"query": "physician", "expected": ["doctor"]}])
        yield server
        server.shutdown()


def ids(z, query, *flags):
    return [result["id"] for result in z("memory", "search", query, *flags)["results"]]


def embeddings_check(z):
    return next(check for check in z("doctor")["checks"] if check["name"] == "embeddings")


def test_the_cycle_fills_vectors_and_writing_never_does(z, ollama):
    assert (ids(z, "automobile"), z("memory", "eval")["recall"], ollama.texts) == ([], 0, [])
    assert "3 facts have no" in embeddings_check(z)["detail"]
    z("cycle")
    assert (ids(z, "automobile"), z("memory", "eval")["recall"]) == (["car"], 1)
    assert embeddings_check(z)["status"] == "ok"
    assert z("memory", "embed")["added"] == 0


def test_vectors_of_different_weights_never_mix(z, ollama):
    z("memory", "embed")
    ollama.digest = "second"
    assert ids(z, "automobile") == []
    assert z("memory", "embed")["added"] == 3
    assert ids(z, "automobile") == ["car"]


def test_meaning_finds_nothing_that_is_out_of_scope_or_forgotten(z, ollama, tmp_path):
    crowd = [{"text": f"car {n}", "project": "/work/other"} for n in range(300)]
    load(z, tmp_path, [*crowd, {"text": "old car", "created_at": "2001-01-01", "decay": "active"}])
    z("memory", "embed")
    assert ids(z, "automobile", "--project", "/work/mine") == ["car"]
    z("memory", "forget", "car")
    assert ids(z, "automobile", "--project", "/work/mine") == []
    assert z("memory", "stats")["vectors"] == 302


def test_a_failing_server_costs_only_the_vectors(z, ollama):
    z("memory", "embed")
    z("memory", "store", "--entity", "x", "--value", "Another thing")
    ollama.failing = True
    assert ids(z, "cake") == ["cake"]
    assert z("cycle")["scorecard"]["composite"] is not None
    assert "out of memory" in z.error("memory", "embed")


def test_a_proxy_variable_does_not_divert_the_text(z, ollama, no_ollama, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://{no_ollama}")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert z("memory", "embed")["added"] == 3


def test_doctor_says_what_is_off(z, ollama, no_ollama, monkeypatch):
    z("config", "set", "embeddings.model", "other")
    assert "ollama pull other" in embeddings_check(z)["detail"]
    monkeypatch.setenv("OLLAMA_HOST", no_ollama)
    assert "does not answer" in embeddings_check(z)["detail"]


@pytest.mark.ollama
def test_a_real_model_finds_paraphrases(z, tmp_path, monkeypatch):
    assert REAL_OLLAMA, "Set OLLAMA_HOST to a server that holds test-embed"
    monkeypatch.setenv("OLLAMA_HOST", REAL_OLLAMA)
    pairs = {
        "My automobile needs new tyres": "car wheel replacement",
        "The physician prescribed antibiotics": "doctor gave medicine",
        "Our puppy chews every slipper": "dog destroying shoes",
        "Invoices are settled within thirty days": "payment deadline for bills",
    }
    load(z, tmp_path, [{"id": text, "text": text} for text in pairs] + [{"text": "very long " * 9_000}])
    assert [ids(z, query) for query in pairs.values()] == [[]] * 4
    z("config", "set", "embeddings.model", "test-embed")
    z("cycle")
    assert [ids(z, query)[0] for query in pairs.values()] == list(pairs)
    assert embeddings_check(z)["status"] == "ok"
