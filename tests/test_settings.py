import pytest
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.core.errors import ZouroborosError
from zouroboros.core.strict_yaml import dump_yaml, parse_yaml
from zouroboros.core.weights import DEFAULT_WEIGHTS


@pytest.fixture
def config(workspace):
    workspace.state.mkdir()
    return workspace.config


def test_get_gives_the_value_in_force_and_null_returns_to_the_default(z):
    assert z("config", "get", "recall.weights") == DEFAULT_WEIGHTS
    z("config", "set", "recall.weights.text", "2e-1")
    assert z("config", "get", "recall.weights") == DEFAULT_WEIGHTS | {"text": 0.2}
    assert z.text("config", "get", "Recall.Weights.Text") == "0.2\n"
    z("config", "set", "metrics.episode_velocity.critical", "-0.3")
    z("config", "set", "recall.weights", "null")
    assert z("config", "get")["recall"]["weights"] == DEFAULT_WEIGHTS
    assert z("introspect")["metrics"][5]["critical"] == -0.3


@pytest.mark.parametrize("text", ["# mine\n", "# mine\nGovernor:\n  max_files: 2  # strict\n"])
def test_set_keeps_comments_and_other_settings(z, config, text):
    config.write_text(text)
    z("config", "set", "governor.max_drop", "0.01")
    assert config.read_text().startswith(text)
    assert z("config", "get", "governor.max_drop") == 0.01


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        *[
            ("recall.weights.text", bad, "positive number")
            for bad in ("0", "-1", ".nan", "yes", "true", "1,5", "1e999")
        ],
        ("recall.weights.txet", "1", "Did you mean text?"),
        ("recal.weights", "{}", "Did you mean recall?"),
        ("recall.weights", "[1]", "must be a mapping"),
        ("recall.weights", "{text: ", "not valid YAML"),
        ("metrics.memory_recall.target", "85", "<= 1"),
        ("metrics.memory_recall.target", "0.5", "above its critical"),
        ("governor.max_files", "many", "governor.max_files"),
        ("routing.weights.health", "0", "routing.weights.health is 0"),
        ("spending.daily_dollars", "-1", "spending.daily_dollars"),
        ("executors", "[a]", "must map names"),
        ("executors", "{a.b: {backend: ollama}}", "no dots"),
        ("executors.x", "ollama", "executors.x must be a mapping"),
        ("executors.x.model", "m", "executors.x.backend is missing"),
        ("executors.x", "{backend: claude}", "Did you mean claude-code?"),
        ("executors.x", "{backend: [a]}", "executors.x.backend"),
        ("executors.x", "{backend: ollama, teir: frugal}", "Did you mean tier?"),
        ("executors.x", "{backend: openai, model: m}", "executors.x.base_url is missing"),
        ("executors.x", "{backend: ollama, command: x}", "executors.x.command means nothing"),
        *[
            ("executors.x", f"{{backend: openai, {entry}}}", f"executors.x.{entry.split(':')[0]} is not valid")
            for entry in (
                *("timeout: 5m", "timeout: nan", "context: 10", "price: 3", "price: {inptu: 1}", "command: []"),
                *("api_key_env: sk-abc", "base_url: example.org", "base_url: 'http://h:99999'"),
            )
        ],
    ],
)
def test_a_bad_value_is_refused_and_the_file_is_untouched(z, config, key, value, cause):
    config.write_text("governor: {max_files: 2}\n")
    assert cause in z.error("config", "set", key, value)
    assert config.read_text() == "governor: {max_files: 2}\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"governor:\n  max_files: 1\n  Max_Files: 2\n", "line 3"),
        (b"a: &a [x, x]\nb: [*a, *a]\n", "aliases"),
        (b"governor:\n\tmax_files: 1\n", "line 2"),
        (b"[" * 5_000, "nested too deeply"),
        (b"#" * 2_000_000, "over 1 MiB"),
        ("governor: {}".encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(z, config, content, cause):
    config.write_bytes(content)
    message = z.error("introspect")
    assert str(config) in message and cause in message


@pytest.mark.parametrize(
    ("entry", "tier", "paid"),
    [
        ("backend: ollama", "frugal", False),
        ("backend: ollama, model: 'big:cloud'", "frugal", True),
        ("backend: openai, model: m, base_url: 'http://localhost:8000/v1'", "frugal", False),
        ("backend: openai, model: m, base_url: 'http://localhost:4000', api_key_env: KEY", "standard", True),
        ("backend: openai, model: m, base_url: 'http://localhost.example.org/v1'", "standard", True),
        ("Backend: claude-code, keywords: sql", "frontier", True),
        ("backend: command, command: [sleep, 1]", "standard", False),
        ("backend: command, command: x, price: {call: 1}, tier: frugal", "frugal", True),
    ],
)
def test_an_executor_gets_the_defaults_of_its_backend(z, entry, tier, paid):
    z("config", "set", "executors.Mine", f"{{{entry}}}")
    value = z("config", "get", "executors.Mine")
    assert (value["tier"], value["paid"]) == (tier, paid)


def test_a_file_as_windows_saves_it_reads_the_same(z, config):
    config.write_bytes(b"\xef\xbb\xbf\r\nRECALL:\r\n  Weights:\r\n\r\n    Text: 3\r\nnotify:\r\n")
    assert z("config", "get", "recall.weights.text") == 3


def test_yamls_traps_stay_text():
    assert parse_yaml("[no, 3:30, 010, 2026-13-45, 1e3, TRUE, ~]", "") == [
        "no",
        "3:30",
        "010",
        "2026-13-45",
        1000,
        True,
        None,
    ]


@given(st.text("abc:-[]{}&*!|>'\"#\n 01.e", max_size=40))
def test_any_yaml_parses_or_is_explained(text):
    try:
        dump_yaml(parse_yaml(text, "file"))
    except ZouroborosError as error:
        assert str(error).startswith("file")


def test_variables_move_the_state(z, home, tmp_path, monkeypatch):
    for name, place in {"WORKSPACE": "w", "MEMORY_DB": "d/m.db", "SEEDS_DIR": "s"}.items():
        monkeypatch.setenv(f"ZOUROBOROS_{name}", str(tmp_path / place))
    z("config", "set", "governor.max_files", "1")
    assert z("prescribe", "--playbook", "C")["path"].startswith(str(tmp_path / "s"))
    assert (tmp_path / "w/.zouroboros/config.yaml").exists() and (tmp_path / "d/m.db").exists()
    assert list(home.iterdir()) == []
