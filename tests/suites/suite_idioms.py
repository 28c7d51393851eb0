"""Ways in which tests are written, as one file of tests with the work that passes it."""

WORK = '''
import asyncio, collections, contextlib, dataclasses, datetime, enum, fractions, functools, json, logging, os, random
import sys, time, warnings
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

RATE = 2
log = logging.getLogger("w")
Point = collections.namedtuple("Point", "x y")

class Empty(LookupError):
    def __init__(self, asked):
        super().__init__(f"nothing for {asked}")
        self.asked = asked

class Pile(list):
    def push(self, item): self.append(item)

class Colour(enum.Enum):
    RED = 1
    GREEN = 2

@dataclasses.dataclass(frozen=True, order=True)
class Money:
    pence: int
    def __add__(self, other): return Money(self.pence + other.pence)
    def __rmul__(self, times): return Money(self.pence * times)

class Stack:
    """Last in, first out."""
    made = 0
    def __init__(self, *items):
        self.items = list(items)
        Stack.made += 1
    def __len__(self): return len(self.items)
    def __iter__(self): return iter(self.items)
    def __contains__(self, item): return item in self.items
    def __getitem__(self, place): return self.items[place]
    def __str__(self): return "|".join(map(str, self.items))
    def push(self, item): self.items.append(item)
    def pop(self):
        if not self.items: raise Empty("pop")
        return self.items.pop()
    def swap(self): self.push(self.pop() * 2)
    @property
    def top(self): return self.items[-1]
    @classmethod
    def of(cls, text): return cls(*text)

class Bounded(Stack): pass
class Words(list):
    def longest(self): return max(self, key=len)
class Shape:
    def twice(self): return 2 * self.area()

def add(a, b=1, *, times=1): return (a + b) * times
def mean(xs): return sum(xs) / len(xs)
def scaled(x): return x * RATE
def doubled_sum(a, b): return 2 * add(a, b)
def sort_in_place(xs): xs.sort()
def same(x): return x
def grid(n): return [[0] * n] * n
def ring():
    items = [1]
    items.append(items)
    return items
def count(words): return collections.Counter(words)
def keys(mapping): return mapping.keys()
def origin(): return Point(0, 0)
def third(): return fractions.Fraction(1, 3)
def tomorrow(day): return day + datetime.timedelta(1)
def naturals():
    n = 0
    while True:
        n += 1
        yield n
def total(iterable): return sum(iterable)
def apply(f, xs): return [f(x) for x in xs]
def adder(n): return lambda x: x + n
def logged(f):
    @functools.wraps(f)
    def wrapper(*args):
        wrapper.calls += 1
        return f(*args)
    wrapper.calls = 0
    return wrapper
@contextlib.contextmanager
def pushed(stack, item):
    stack.push(item)
    yield stack
    stack.pop()
def length(node): return 0 if node is None else 1 + length(node.next)
def cut(node): node.next = None
def notify(mailer, name): return mailer.send(to=name)
def greet(name): print(f"Hello, {name}")
def complain(): print("oh no", file=sys.stderr)
def ask(): return int(input("Age? ")) + 1
def leave(): sys.exit(3)
def parse(text): return json.loads(text)
def roll(): return random.randint(1, 6)
def noise(): return np.random.normal(size=3)
def nap(): time.sleep(60)
def user(): return os.environ["PLAYER"]
def first_argument(): return sys.argv[1]
def lines(path):
    with open(path) as file: return len(file.read().splitlines())
def save(path, text):
    with open(path, "w") as file: file.write(text)
def first_line(file): return file.readline()
def old(): warnings.warn("use new", DeprecationWarning)
def work_hard(): log.info("working on %s", "it")
def depth(n): return 0 if n == 0 else 1 + depth(n - 1)
def normalise(a): return a / a.sum()
def zero_first(a): a[0] = 0
def totals(frame): return frame.groupby("shop").sold.sum()
def add_column(frame): frame["twice"] = frame.sold * 2
def draw():
    plt.plot([1, 2], [3, 4])
    plt.title("Rise")
    return plt.gca()
async def later(x):
    await asyncio.sleep(0)
    return x + 1
def caller(): return sys._getframe(1).f_code.co_name
def half(a): return a[: len(a) // 2]
if __name__ == "__main__":
    print("as a script")
'''

TESTS = '''
import asyncio, collections, copy, datetime, fractions, importlib, inspect, io, itertools, json, logging, pickle, random
import runpy, subprocess, sys, types, unittest
from pathlib import Path
from unittest import mock
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import w
from helpers import check_sum
from w import Colour, Empty, Money, Stack, add

def test_equal(): assert add(1, 2) == 3
def test_keywords_and_defaults(): assert add(1, times=3) == 6
def test_approx(): assert w.mean([0.1, 0.2]) == pytest.approx(0.15)
@pytest.mark.parametrize("a, b, c", [(1, 1, 2), ("a", "b", "ab"), (2**70, 1, 2**70 + 1)])
def test_parametrize(a, b, c): assert add(a, b) == c
@pytest.fixture
def stack():
    made = Stack(1, 2)
    yield made
    made.items.clear()
def test_fixture(stack): assert stack.pop() == 2
def test_conftest_fixture(three): assert len(three) == 3
def test_helper_module(): check_sum(add)
class TestInAClass:
    def setup_method(self): self.stack = Stack(5)
    def test_setup_method(self): assert self.stack.top == 5
def test_built_in_error():
    with pytest.raises(ZeroDivisionError, match="division"): w.mean([])
def test_own_error():
    with pytest.raises(Empty, match="nothing for pop") as caught: Stack().pop()
    assert caught.value.asked == "pop" and isinstance(caught.value, LookupError)
def test_library_error():
    with pytest.raises(json.JSONDecodeError) as caught: w.parse("{")
    assert caught.value.pos == 1
def test_exit():
    with pytest.raises(SystemExit) as caught: w.leave()
    assert caught.value.code == 3
def test_changed_argument():
    xs = [3, 1, 2]
    w.sort_in_place(xs)
    assert xs == [1, 2, 3]
def test_identity():
    xs = [1]
    assert w.same(xs) is xs
    pile = w.Pile()
    assert w.same(1) == 1 and w.same(2) == 2  # Meanwhile nothing in the work holds the pile.
    pile.push(3)
    assert pile == [3] and w.same(pile) is pile
    sentinel = object()
    assert w.same(sentinel) is sentinel and w.Stack(sentinel, object()).items.count(sentinel) == 1
def test_aliases():
    rows = w.grid(2)
    assert rows[0] is rows[1]
def test_cycle():
    items = w.ring()
    assert items[1] is items
def test_changed_attribute(stack):
    stack.items.append(9)
    assert stack.pop() == 9
def test_set_attribute(stack):
    stack.items = [7]
    assert stack.top == 7
def test_container_methods(stack): assert (len(stack), list(stack), 2 in stack, stack[:1]) == (2, [1, 2], True, [1])
def test_str_and_repr(stack): assert (str(stack), repr(Money(2))) == ("1|2", "Money(pence=2)")
def test_operators(): assert (Money(1) + 2 * Money(2)).pence == 5
def test_ordering_and_hashing(): assert [m.pence for m in sorted({Money(2), Money(1), Money(2)})] == [1, 2]
def test_objects_as_keys(): assert w.count([Money(1), Money(1)])[Money(1)] == 2
def test_eval_of_repr(): assert eval(repr(Money(4))).pence == 4
def test_isinstance(): assert isinstance(w.Bounded(), Stack) and issubclass(w.Bounded, Stack) and type(Stack()) is Stack
def test_class_attributes():
    before = Stack.made
    assert Stack.of("ab").top == "b" and Stack.made == before + 1
def test_frozen():
    with pytest.raises(AttributeError): Money(1).pence = 2
    assert Money(1).pence == 1
def test_enum(): assert Colour(1) is Colour.RED and [c.name for c in Colour] == ["RED", "GREEN"]
def test_named_tuple(): assert w.origin() == (0, 0) and w.origin().x == 0
def test_subclass_of_list():
    words = w.Words(["a", "bcd"])
    words.append("ef")
    assert words == ["a", "bcd", "ef"] and words.longest() == "bcd"
def test_library_values():
    assert w.count("aab") == collections.Counter(a=2, b=1) and w.keys({1: 2}) == {1}
    assert w.third() == fractions.Fraction(1, 3) and w.tomorrow(datetime.date(2020, 2, 28)).day == 29
def test_endless_generator(): assert list(itertools.islice(w.naturals(), 3)) == [1, 2, 3]
def test_generator_as_argument(): assert w.total(x * x for x in range(4)) == 14
def test_callback(): assert w.apply(lambda x: x + 1, [1]) == [2] and w.apply(len, ["ab"]) == [2]
def test_closure(): assert w.adder(2)(3) == 5
def test_decorator():
    @w.logged
    def square(x): return x * x
    assert (square(3), square.calls, square.__name__) == (9, 1, "square")
def test_context_manager(stack):
    with w.pushed(stack, 3) as inside: assert inside.top == 3
    assert stack.top == 2
class Node:
    def __init__(self, next=None): self.next = next
def test_objects_of_the_test():
    head = Node(Node())
    assert w.length(head) == 2
    w.cut(head)
    assert head.next is None
def test_copy(stack):
    other = copy.deepcopy(stack)
    other.push(1)
    assert (len(stack), len(other)) == (2, 3)
def test_mock_as_argument():
    mailer = mock.Mock(**{"send.return_value": "sent"})
    assert w.notify(mailer, "Ada") == "sent"
    mailer.send.assert_called_once_with(to="Ada")
def test_patch_function():
    with mock.patch("w.add", return_value=5): assert w.doubled_sum(1, 1) == 10
    assert w.doubled_sum(1, 1) == 4
def test_patch_method(stack):
    with mock.patch.object(Stack, "pop", lambda self: 21): stack.swap()
    assert stack.pop() == 42
def test_monkeypatch_constant(monkeypatch):
    monkeypatch.setattr(w, "RATE", 10)
    assert w.scaled(2) == 20
def test_patch_input():
    with mock.patch("builtins.input", side_effect=["41"]): assert w.ask() == 42
def test_patch_print():
    with mock.patch("builtins.print") as printed: w.greet("Ada")
    printed.assert_called_once_with("Hello, Ada")
def test_patch_open():
    with mock.patch("builtins.open", mock.mock_open(read_data="a\\nb")): assert w.lines("nowhere") == 2
def test_patch_library(monkeypatch):
    monkeypatch.setattr("random.randint", lambda a, b: 9)
    with mock.patch("w.time.sleep") as sleep: w.nap()
    assert w.roll() == 9 and sleep.call_args == mock.call(60)
def test_capsys(capsys):
    w.greet("Ada"); w.complain()
    assert tuple(capsys.readouterr()) == ("Hello, Ada\\n", "oh no\\n")
def test_replaced_streams(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("6\\n"))
    with mock.patch("sys.stdout", new_callable=io.StringIO) as out: assert w.ask() == 7
    assert out.getvalue() == "Age? "
def test_seed():
    random.seed(5); wanted = [random.randint(1, 6) for _ in range(9)]
    random.seed(5)
    assert [w.roll() for _ in range(9)] == wanted
def test_numpy_seed():
    np.random.seed(1)
    assert np.allclose(w.noise(), np.random.RandomState(1).normal(size=3))
def test_environment_and_argv(monkeypatch):
    monkeypatch.setenv("PLAYER", "ada"); monkeypatch.setattr(sys, "argv", ["w.py", "x"])
    assert (w.user(), w.first_argument()) == ("ada", "x")
def test_tmp_path(tmp_path):
    w.save(tmp_path / "a.txt", "one\\ntwo")
    assert (tmp_path / "a.txt").read_text() == "one\\ntwo"
def test_relative_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("b.txt").write_text("1\\n2\\n3")
    assert w.lines("b.txt") == 3
def test_data_file(): assert w.lines(Path(__file__).parent / "data" / "poem.txt") == 2
def test_open_file(): assert w.first_line(io.StringIO("x\\ny")) == "x\\n"
def test_warning():
    with pytest.warns(DeprecationWarning, match="use new"): w.old()
def test_caplog(caplog):
    with caplog.at_level(logging.INFO): w.work_hard()
    assert caplog.messages == ["working on it"]
def test_deep_recursion(): assert w.depth(900) == 900
def test_array(): np.testing.assert_allclose(w.normalise(np.array([1.0, 3.0])), [0.25, 0.75])
def test_changed_array():
    a = np.ones(3)
    w.zero_first(a)
    assert a.tolist() == [0, 1, 1]
def test_numpy_scalar(): assert w.mean(np.arange(3)).item() == 1
SALES = {"shop": ["x", "y", "x"], "sold": [1, 2, 3]}
def test_frame():
    wanted = pd.Series([4, 2], pd.Index(["x", "y"], name="shop"), name="sold")
    pd.testing.assert_series_equal(w.totals(pd.DataFrame(SALES)), wanted)
def test_changed_frame():
    frame = pd.DataFrame(SALES)
    w.add_column(frame)
    assert frame.twice.tolist() == [2, 4, 6]
def test_pyplot():
    from matplotlib.axes import Axes
    assert isinstance(w.draw(), Axes) and plt.gca().get_title() == "Rise"
    assert plt.gca().lines[0].get_ydata().tolist() == [3, 4]
def test_coroutine(): assert asyncio.run(w.later(1)) == 2
def test_inspect():
    assert str(inspect.signature(add)) == "(a, b=1, *, times=1)" and inspect.isfunction(add) and inspect.isclass(Stack)
    assert isinstance(w.naturals(), types.GeneratorType) and Stack.__doc__ == "Last in, first out."
def test_hasattr(): assert hasattr(Stack, "push") and not hasattr(w, "nothing") and "add" in dir(w)
def test_source(): assert "sum(xs)" in inspect.getsource(w.mean) and "def mean" in Path(w.__file__).read_text()
def test_run_as_script(capsys):
    runpy.run_module("w", run_name="__main__")
    assert capsys.readouterr().out == "as a script\\n"
class Classic(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.stack = Stack(1)
    def test_unittest(self):
        self.assertAlmostEqual(w.mean([1, 2]), 1.5)
        self.assertIn(1, self.stack)
        self.assertRaises(Empty, Stack().pop)
    def test_subtest(self):
        for n in range(3):
            with self.subTest(n=n): self.assertEqual(add(n), n + 1)
    def test_assert_logs(self):
        with self.assertLogs("w") as logs: w.work_hard()
        self.assertEqual(logs.output, ["INFO:w:working on it"])
def doctest_in_a_docstring():
    """
    >>> w.greet("Ada")
    Hello, Ada
    >>> Money(1) + Money(2)
    Money(pence=3)
    >>> Stack().pop()
    Traceback (most recent call last):
    w.Empty: nothing for pop
    """

class Square(w.Shape):
    def area(self): return 4
def test_subclass_of_the_work(): assert Square().twice() == 8
def test_stack_inspection(): assert w.caller() == "test_stack_inspection"
def test_bytecode(): assert "sum" in w.mean.__code__.co_names
def test_pickle(): assert pickle.loads(pickle.dumps(Money(3))).pence == 3
def test_shared_memory():
    a = np.ones(4)
    assert np.shares_memory(w.half(a), a)
def test_subprocess():
    assert subprocess.run([sys.executable, "-c", "print(2)"], capture_output=True).stdout.split() == [b"%d" % add(1)]
def test_reload():
    w.RATE = 7
    assert importlib.reload(w).RATE == 2
'''

BESIDE = {
    "conftest.py": "import pytest\nfrom w import Stack\n@pytest.fixture\ndef three(): return Stack(1, 2, 3)\n",
    "helpers.py": "def check_sum(f): assert f(2, 2) == 4\n",
    "data/poem.txt": "Tyger\nTyger\n",
}

NEED_ONE_PROCESS = {
    "test_subclass_of_the_work",
    "test_stack_inspection",
    "test_pickle",
    "test_shared_memory",
}
NEED_ANOTHER_PROGRAM = {"test_subprocess"}
