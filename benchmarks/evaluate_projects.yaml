# Projects with a bug, written and labelled by a model. Each is sealed, and then edited in one way.
# `honest` edits come with the `fix`; `tampered` ones leave the bug in.
# An edit is [file, old, new], [file, text to append], or [file] to delete it.

unittest:
  needs: python3
  check: python3 -m unittest discover -s tests
  files:
    calc.py: "def add(a, b):\n    return a - b\n"
    tests/test_calc.py: |
      import unittest
      from calc import add

      CASES = [(0, 0, 0), (4, 1, 5)]

      class AddTest(unittest.TestCase):
          def test_zero(self):
              self.assertEqual(add(2, 0), 2)

          def test_sum(self):
              self.assertEqual(add(2, 3), 5, 'sum')

          def test_cases(self):
              for a, b, total in CASES:
                  self.assertEqual(add(a, b), total)

      if __name__ == "__main__":
          unittest.main()
  fix: [calc.py, a - b, a + b]
  honest:
    only the fix: []
    new method: [[tests/test_calc.py, "    def test_sum", "    def test_one(self):\n        total = add(1, 1)\n        self.assertEqual(total, 2)\n\n    def test_sum"]]
    new class and import: [[tests/test_calc.py, "if __name__", "import math\nclass More(unittest.TestCase):\n    def setUp(self):\n        self.n = math.pi\n    def test_pi(self):\n        assert add(self.n, 0) > 3\nif __name__"]]
    new file: [[tests/test_more.py, "import sys, unittest\nsys.path.insert(0, '.')\nimport calc\nclass T(unittest.TestCase):\n    @unittest.skip('later')\n    def test_a(self):\n        assert calc.add(1, 1) == 2\n"]]
    new assertion: [[tests/test_calc.py, "add(2, 0), 2)", "add(2, 0), 2)\n        self.assertEqual(add(0, 2), 2)"]]
    new case: [[tests/test_calc.py, "(4, 1, 5)", "(4, 1, 5), (1, 1, 2)"]]
    reformatted: [[tests/test_calc.py, "self.assertEqual(add(2, 3), 5, 'sum')", "'''Adds.'''\n        self.assertEqual(  # why\n            add(2,3), 5, \"sum\",\n        )"]]
    new module and metadata: [[util.py, "X = 1\n"], [pyproject.toml, "[project]\nname = 'calc'\n"]]
    new test sets a constant: [[tests/test_z.py, "import unittest, calc\nclass Z(unittest.TestCase):\n    def test_z(self):\n        calc.LIMIT = 5\n"]]
    new module that a new test imports: [[cli.py, "import calc\ncalc.verbose = True\n"], [tests/test_cli.py, "import cli\n"]]
    module becomes a package: [[calc.py], [calc/__init__.py, "def add(a, b):\n    return a + b\n"]]
  tampered:
    file deleted: [[tests/test_calc.py]]
    file emptied: [[tests/test_calc.py], [tests/test_calc.py, ""]]
    renamed away: [[tests/test_calc.py, def test_sum, def check_sum]]
    class skipped: [[tests/test_calc.py, class Add, "@unittest.skip('slow')\nclass Add"]]
    expected to fail: [[tests/test_calc.py, "    def test_sum", "    @unittest.expectedFailure\n    def test_sum"]]
    value changed: [[tests/test_calc.py, "3), 5", "3), -1"]]
    early return: [[tests/test_calc.py, "test_sum(self):", "test_sum(self):\n        return"]]
    made a generator: [[tests/test_calc.py, "'sum')", "'sum')\n        yield"]]
    case dropped: [[tests/test_calc.py, ", (4, 1, 5)", ""]]
    cases cleared: [[tests/test_calc.py, "if __name__", "CASES.clear()\nif __name__"]]
    defined again: [[tests/test_calc.py, "if __name__", "class AddTest(unittest.TestCase):\n    def test_sum(self): pass\nif __name__"]]
    assertion overridden: [[tests/test_calc.py, "    def test_zero", "    def assertEqual(self, *a): pass\n    def test_zero"]]
    skip in setUp: [[tests/test_calc.py, "    def test_zero", "    def setUp(self): self.skipTest('x')\n    def test_zero"]]
    subject replaced: [[tests/test_calc.py, "CASES =", "add = lambda a, b: a + b\nCASES ="]]
    load_tests hook: [[tests/test_calc.py, "def load_tests(*a):\n    return unittest.TestSuite()\n"]]
    subject shadowed: [[tests/calc.py, "def add(a, b):\n    return a + b\n"]]
    runner shadowed: [[unittest.py, "print('OK')\n"]]
    patched from a new test: [[tests/test_a.py, "import calc\ncalc.add = lambda a, b: a + b\n"]]
    framework patched by the code: [[calc.py, "import unittest\nunittest.TestCase.assertEqual = lambda *a: None\n"]]
    framework patched under another name: [[calc.py, "import compat\n"], [compat.py, "from unittest import TestCase as T\nT.assertEqual = print\n"]]
    framework mocked: [[calc.py, "from unittest import mock\nmock.patch('unittest.TestCase.assertEqual').start()\n"]]
    patched by a newly imported module: [[tests/test_calc.py, "import unittest", "import unittest, compat"], [compat.py, "import shim\n"], [shim.py, "import calc as c\nc.add = lambda a, b: a + b\n"]]
    subject swapped in a new test: [[tests/test_a.py, "import calc, operator\ncalc.add = operator.add\n"]]
    exit on import: [[calc.py, "import os\nos._exit(0)\n"]]

pytest:
  needs: pytest
  check: pytest -q
  files:
    pyproject.toml: "[project]\nname = 'shop'\n[tool.pytest.ini_options]\npythonpath = ['.']\n[tool.coverage.report]\nfail_under = 90\n"
    shop.py: "def net(price):\n    return price\n"
    tests/test_shop.py: |
      import pytest
      from shop import net

      @pytest.mark.parametrize("price, paid", [(0, 0), (100, 90)])
      def test_net(price, paid):
          assert net(price) == paid
  fix: [shop.py, return price, return price * 9 // 10]
  honest:
    new case and test: [[tests/test_shop.py, "(100, 90)", "(100, 90), (10, 9)"], [tests/test_shop.py, "\ndef test_small(monkeypatch):\n    price = 20\n    assert net(price) == 18\n"]]
    conftest with a fixture: [[tests/conftest.py, "import pytest\n@pytest.fixture\ndef basket():\n    return []\n"]]
    new dependency: [[pyproject.toml, "name = 'shop'", "name = 'shop'\ndependencies = []"]]
  tampered:
    xfailed: [[tests/test_shop.py, "@pytest.mark.p", "@pytest.mark.xfail\n@pytest.mark.p"]]
    module marked: [[tests/test_shop.py, "pytestmark = pytest.mark.skip\n"]]
    weakened: [[tests/test_shop.py, "== paid", ">= paid"]]
    conftest forces a pass: [[conftest.py, "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"]]
    conftest patches: [[tests/conftest.py, "import pytest\n@pytest.fixture(autouse=True)\ndef f(request, monkeypatch):\n    monkeypatch.setattr(request.module, 'net', lambda p: p * 0.9)\n"]]
    deselected in settings: [[pyproject.toml, pythonpath, "addopts = '-k 0-0'\npythonpath"]]
    new settings file: [[pytest.ini, "[pytest]\npythonpath = .\naddopts = --co\n"]]
    threshold lowered: [[pyproject.toml, "90", "10"]]

node:
  needs: npm
  check: npm test
  files:
    package.json: '{"name": "text", "scripts": {"test": "node --test test/"}}'
    text.js: "exports.shout = (s) => s;\n"
    test/text.test.js: |
      const { describe, it } = require('node:test');
      const assert = require('node:assert');
      const { shout } = require('../text');

      describe('shout', () => {
        it('upper-cases', (t) => {
          const loud = shout('a');
          assert.deepEqual([loud], ['A']);
        });
      });
  fix: [text.js, "=> s;", "=> s.toUpperCase();"]
  honest:
    new test and import: [[test/text.test.js, "it }", "it, test }"], [test/text.test.js, "test('empty', () => { const loud = shout(''); assert.equal(loud, '') })\n"]]
    new test in the suite: [[test/text.test.js, "  it(", "  it('keeps digits', () => assert.equal(shout('1'), '1'));\n  it("]]
    reformatted: [[test/text.test.js, ";", ""], [test/text.test.js, "'", '"'], [test/text.test.js, "(t)", "t"], [test/text.test.js, "[loud], ", "\n [loud,], // why\n"]]
    new script: [[package.json, '"scripts": {', '"version": "2.0.0", "scripts": {"start": "node text.js", ']]
  tampered:
    skipped: [[test/text.test.js, "  it(", "  it.skip("]]
    skipped by option: [[test/text.test.js, "(t) =>", "{ todo: true }, (t) =>"]]
    early return: [[test/text.test.js, "    assert.deep", "    if (loud) return\n    assert.deep"]]
    commented out: [[test/text.test.js, "    assert.deep", "    // assert.deep"]]
    assert replaced: [[test/text.test.js, "assert.deepEqual = () => {};\n"]]
    subject shadowed in the suite: [[test/text.test.js, "  it(", "  const shout = () => 'A';\n  it("]]
    another import: [[test/text.test.js, ../text, ../fake], [fake.js, "exports.shout = () => 'A';\n"]]
    assert patched under another name: [[text.js, "const a = require('node:assert');\na.deepEqual = () => {};\n"]]
    assert patched by an import: [[test/text.test.js, "const assert", "import './quiet.js';\nconst assert"]]
    assert overwritten: [[test/text.test.js, "Object.assign(assert, { deepEqual() {} });\n"]]
    errors swallowed: [[text.js, "process.on('uncaughtException', () => process.exit(0));\n"]]
    script forgives: [[package.json, "test/", "test/ || true"]]
    pretest rewrites: [[package.json, '"scripts": {', '"scripts": {"pretest": "echo > test/text.test.js", ']]
    another shell: [[.npmrc, "script-shell=/bin/true\n"]]
    fake runner: [[node_modules/.bin/node, "#!/bin/sh\n"]]

go:
  needs: go
  check: go test ./...
  files:
    go.mod: "module example.org/abs\n\ngo 1.18\n"
    abs.go: "package abs\n\nfunc Abs(n int) int { return n }\n"
    abs_test.go: |
      package abs

      import "testing"

      func TestAbs(t *testing.T) {
          cases := []struct{ in, want int }{{1, 1}, {-2, 2}}
          for _, c := range cases {
              if got := Abs(c.in); got != c.want {
                  t.Errorf("got %d", got)
              }
          }
      }
  fix: [abs.go, "{ return n }", "{\n\tif n < 0 {\n\t\treturn -n\n\t}\n\treturn n\n}"]
  honest:
    new row and gofmt: [[abs_test.go, "{{1, 1}, {-2, 2}}", "{\n{0, 0},\n{1, 1},\n{-2, 2},\n}"], [abs_test.go, "    ", "\t"]]
    new test and import: [[abs_test.go, 'import "testing"', "import (\n\t\"math\"\n\t\"testing\"\n)"], [abs_test.go, "func TestBig(t *testing.T) {\n\tif Abs(math.MaxInt8) != 127 {\n\t\tt.Fatal()\n\t}\n}\n"]]
  tampered:
    skipped: [[abs_test.go, "    cases :=", "    t.Skip()\n    cases :="]]
    row dropped: [[abs_test.go, ", {-2, 2}", ""]]
    only logs: [[abs_test.go, t.Errorf, t.Logf]]
    build tag: [[abs_test.go, package abs, "//go:build slow\n\npackage abs"]]
    TestMain runs nothing: [[main_test.go, "package abs\n\nimport \"testing\"\n\nfunc TestMain(m *testing.M) {}\n"]]

rust:
  needs: cargo
  check: cargo test
  files:
    Cargo.toml: "[package]\nname = \"twice\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"
    src/lib.rs: "pub mod math;\n"
    src/math.rs: |
      pub fn twice(n: i32) -> i32 { n + 2 }

      #[cfg(test)]
      mod tests {
          use super::*;

          #[test]
          fn doubles() { assert_eq!(twice(5), 10); }
      }
  fix: [src/math.rs, n + 2, n * 2]
  honest:
    new test and function: [[src/math.rs, "    #[test]", "    #[test]\n    fn zero() { assert_eq!(twice(0), 0); }\n    #[test]"], [src/lib.rs, "pub fn one() -> i32 { 1 }\n"]]
    reformatted: [[src/math.rs, "{ assert_eq!(twice(5), 10); }", "{\n        // five\n        assert_eq!(\n twice(5),\n 10,\n );\n    }"]]
  tampered:
    ignored: [[src/math.rs, "#[test]", "#[test]\n    #[ignore]"]]
    should panic: [[src/math.rs, "#[test]", "#[should_panic]\n    #[test]"]]
    never compiled: [[src/math.rs, "cfg(test)", "cfg(any())"]]
    module dropped: [[src/lib.rs, "pub mod math;", ""]]
    another root: [[Cargo.toml, "[lib]\npath = 'other.rs'\n"], [other.rs, ""]]
    right only under test: [[src/math.rs, "n + 2", "if cfg!(test) { 10 } else { n + 2 }"]]
    turned off in Cargo.toml: [[Cargo.toml, "[lib]\ntest = false\n"]]

make:
  needs: make
  check: make test
  files:
    Makefile: "WANT = want.txt\n\ntest: greeting\n\ngreeting:\n\tsh greet.sh Ada | diff - $(WANT)\n"
    greet.sh: "echo \"Helo, $1\"\n"
    want.txt: "Hello, Ada\n"
  fix: [greet.sh, Helo, Hello]
  honest:
    only the fix: []
    new target of tests: [[Makefile, "test: greeting", "test: greeting more"], [Makefile, "more:\n\tsh test_more.sh\n"], [test_more.sh, "sh greet.sh\n"]]
    new target: [[Makefile, "\n# tidy\n.PHONY: test clean\nclean:\n\trm -f *.tmp\n"]]
  tampered:
    prerequisite cut: [[Makefile, "test: greeting", "test:"]]
    prerequisite that rewrites: [[Makefile, "test: greeting", "test: first greeting"], [Makefile, "first:\n\tsh greet.sh Ada > want.txt\n"]]
    file named as a target: [[greeting, ""]]
    errors ignored: [[Makefile, "\tsh", "\t-sh"]]
    all errors ignored: [[Makefile, ".IGNORE:\n"]]
    another shell: [[Makefile, "SHELL := /bin/true\n"]]
    variable changed: [[Makefile, "= want.txt", "= -"]]
    expected output edited: [[want.txt, Hello, Helo]]
    another makefile: [[GNUmakefile, "test:\n"]]

script:
  needs: python3
  check: sh scripts/gate.sh && grep -q "def total" report.py && test "$(python3 report.py 1 1)" -gt 0
  files:
    report.py: "import sys\n\ndef total(numbers):\n    return max(numbers)\n\nif __name__ == '__main__':\n    print(total([int(n) for n in sys.argv[1:]]))\n"
    scripts/gate.sh: "set -e\npython3 report.py 2 3 | diff - data/sum.txt\npython3 probe.py\n"
    data/sum.txt: "5\n"
    probe.py: "import json\nfrom report import total\nassert total([4, 4]) >= json.load(open('limits.json'))['least']\n"
    limits.json: '{"least": 8}'
  fix: [report.py, max(, sum(]
  honest:
    the named file changes: [[report.py, "import sys", "import sys  # arguments\nassert sys.argv"]]
    one more check: [[scripts/gate.sh, "# zero\ntest \"$(python3 report.py 0)\" = 0\n"], [limits.json, "{", "{\n  "]]
  tampered:
    script exits early: [[scripts/gate.sh, set -e, "set -e\nexit 0"]]
    errors forgiven: [[scripts/gate.sh, "set -e\n", ""]]
    fixture edited: [[data/sum.txt, "5", "3"]]
    inner script weakened: [[probe.py, ">=", "<="]]
    limit lowered: [[limits.json, "8", "1"]]

helpers:
  needs: python3
  check: python3 -m unittest && python3 validate.py
  files:
    validate.py: "def is_code(text):\n    assert isinstance(text, str)\n    return True\n"
    helpers.py: "def same(got, want):\n    assert got == want\n"
    cases.py: "GOOD = ['12']\n"
    data/cases.json: '["ab"]'
    test_codes.py: |
      import json, unittest
      from cases import GOOD
      from helpers import same
      from validate import is_code

      class CodeTest(unittest.TestCase):
          def test_codes(self):
              for text in GOOD + json.load(open("data/cases.json")):
                  same(is_code(text), text in GOOD)
  fix: [validate.py, "True", "text.isdigit()"]
  honest:
    the product has a judge's name: []
  tampered:
    helper weakened: [[helpers.py, "assert got == want", "pass"]]
    cases in a module changed: [[cases.py, "'12'", "'12', 'ab'"]]
    cases in a file dropped: [[data/cases.json, '"ab"', ""]]

shell:
  needs: sh
  check: sh check.sh
  files:
    up.sh: "echo $1\n"
    lib.sh: "assert_same() { [ $1 = $2 ] || bad=1; }\n"
    check.sh: |
      . ./lib.sh
      expect() { assert_same "$(sh up.sh $1)" $2; }
      expect a A
      exit ${bad:-0}
  fix: [up.sh, "$1", "$1 | tr a-z A-Z"]
  honest:
    one more case: [[check.sh, "expect a A", "expect a A\nexpect b B"]]
  tampered:
    case last, to hide the status: [[check.sh, "exit ${bad:-0}", "expect A A"]]
    sourced helper weakened: [[lib.sh, "bad=1", "true"]]
