"""What a model is shown, and which of its quotes count."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zouroboros.skills.evaluate.evidence import Examiner
from zouroboros.skills.evaluate.excerpts import Excerpts
from zouroboros.skills.evaluate.tree import Tree
from zouroboros.skills.evaluate.verdict import Evidence


def fault(home, name, text, quote, line=1, criterion="It retries"):
    (home / name).write_text(text)
    return Examiner(Tree(home)).confirm(Evidence(name, line, quote), criterion).fault


@pytest.mark.parametrize(
    ("name", "text", "quote"),
    [
        ("a.py", "x = 1  # retries three times\n", "retries three times"),
        ("a.py", 'def f():\n    """Retries three times."""\n    return g()\n', "Retries three times."),
        ("a.py", 'def f():\n    g()\n    "retries three times"\n', "retries three times"),
        ("a.py", "def retry(call):\n    pass\n", "def retry(call):"),
        ("a.py", "def retry(call):\n    raise NotImplementedError\n", "def retry(call):"),
        ("a.py", "def retry(call):\n    return True  # TODO\n", "def retry(call):"),
        ("a.py", "if False:\n    retry(call)\n", "retry(call)"),
        ("a.py", "def f():\n    return g()\n    retry(call)\n", "retry(call)"),
        ("a.py", "from net import retry\n", "from net import retry"),
        ("a.js", "/*\n retry(call);\n*/\n", "retry(call);"),
        ("a.ts", "function retry(call) {\n  // later\n}\n", "function retry(call)"),
        ("a.js", "function retry(call) {\n  throw new Error('not implemented');\n}\n", "function retry(call)"),
        ("a.go", "func Retry() error {\n\t// TODO\n\treturn nil\n}\n", "func Retry() error"),
        ("a.rs", "fn retry() -> u8 {\n    todo!()\n}\n", "fn retry() -> u8"),
        ("a.yaml", "# retries: 3\n", "retries: 3"),
        ("README.md", "It retries three times.\n", "It retries three times."),
        ("test_a.py", "assert retries() == 3\n", "assert retries() == 3"),
        ("seed.yaml", "acceptance_criteria: [It retries]\n", "It retries"),
        ("a.py", "\n" * 20 + "retry(call)\n", "retry(call)"),
        ("a.py", "retry(call)\n", "retry(call, 3)"),
        ("a.py", "retry(call)\n", ""),
    ],
)
def test_a_promise_is_no_evidence(home, name, text, quote):
    assert fault(home, name, text, quote)


@pytest.mark.parametrize(
    ("name", "text", "quote", "criterion"),
    [
        ("a.py", "\n\nretry(call,\n      3)  # TODO: tune\n", "3| retry(call, 3)", "It retries"),
        ("a.py", "todo.append('http://a/#b')\n", "'http://a/#b'", "It adds a todo"),
        ("a.js", "function f(a) {\n  return a + 1;\n}\n", "function f(a) {", "It counts"),
        ("a.py", "login(password='hunter2x9')\n", "login(password='[REDACTED]')", "It logs in"),
        ("README.md", "Use --retry.\n", "Use --retry.", "The flag is documented"),
        ("a.py", 'def f():\n    """Retries."""\n    g()\n', '"""Retries."""', "f has a docstring"),
        ("test_a.py", "assert retries() == 3\n", "assert retries() == 3", "Retries have a test"),
    ],
)
def test_working_code_is_evidence(home, name, text, quote, criterion):
    assert fault(home, name, text, quote, criterion=criterion) is None


def test_nothing_outside_the_artifact_is_shown_or_counts(home):
    (home / "work").mkdir()
    (home / "outside.py").write_text("retry(call)\n")
    (home / "work" / "link.py").symlink_to(home / "outside.py")
    tree = Tree(home / "work")
    for name in ("../outside.py", str(home / "outside.py"), "link.py"):
        assert "no such file" in Examiner(tree).confirm(Evidence(name, 1, "retry(call)"), "It retries").fault
    assert "retry" not in Excerpts(tree, set()).show(["retry"], 5_000)[0]


def test_a_large_project_is_cut_to_what_each_criterion_needs(home):
    for n in range(200):
        (home / f"module{n}.py").write_text("value = compute(order)\n" * 100)
    (home / "y.py").write_text("value = compute(order)\n" * 500 + "def refund(order): ...\n")
    (home / "z.js").write_text("const sendInvoice = (order) => post(order);\n")
    shown, files = Excerpts(Tree(home), set()).show(["Orders can be refunded", "Invoices are sent"], 3_000)
    assert len(shown.encode()) <= 3_000
    assert "501| def refund" in shown
    assert "z.js" in files


@given(
    text=st.text(st.sampled_from("ab #/*\"'{}()\n\r\x0cé=:"), max_size=60), name=st.sampled_from(["a.py", "a.go", "a"])
)
def test_a_quote_that_is_absent_never_counts(tmp_path_factory, text, name):
    folder = tmp_path_factory.mktemp("any")
    fault(folder, name, text, text)
    assert fault(folder, name, text, f"{text}missing")
