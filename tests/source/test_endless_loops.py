"""A loop is called endless only if it is."""

import ast

import pytest

from grader.source.loops import endless_loops

ENDLESS = [
    "while True: pass",
    "while 1:\n print('x')\n time.sleep(1)",
    "while i < n: total += xs[i]",
    "while i < n - 1: out.append(i)",
    "while i < len(xs): j += 1",
    "while not self.items: pass",
]
MAY_END = [
    "for k in range(10**10): total += k",
    "while i < n: i += 1",
    "while (i := i + 1) < n: pass",
    "while i < n:\n for i in xs: pass",
    "while True:\n if done: break",
    "def f():\n while True: yield 1",
    "while True: step()",
    "while True: sys.exit()",
    "while queue: queue.pop()",
    "while next(it): pass",
    "while len(xs) < n: alias.append(1)",
    "while xs != goal: alias[0] = 1",
    "while node.next: other.next = None",
    "while len(xs) < n: alias += [1]",
    "try:\n while True:\n  i += 1\n  xs[i]\nexcept IndexError: pass",
    "import threading\nwhile not done: pass",
    "def max(): sys.exit()\nwhile True: max()",
    "class A:\n @property\n def ready(self): ...\nwhile not a.ready: pass",
]


@pytest.mark.parametrize("code", ENDLESS + MAY_END)
def test_only_a_loop_without_any_way_to_end_is_endless(code):
    assert bool(list(endless_loops(ast.parse(code)))) == (code in ENDLESS)
