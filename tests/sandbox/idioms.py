"""Ordinary things that students write, right and broken, for the differential test."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Idiom:
    """Some code, the error that it must stop with (none if it is right), and the files handed in beside it."""

    code: str
    error: str = ""
    beside: dict[str, str] = field(default_factory=dict)


INPUTS = {"rain.csv": b"day,mm\n1,0.5\n2,4.25\n3,1\n"}
PLOT = "import matplotlib.pyplot as plt\n"
LINE = PLOT + "plt.plot([1, 2, 3], [4, 1, 5])\n"
N = "import sys\nn = int(open(sys.argv[1]).read())\n"
LAID_OUT = (
    N + PLOT + "fig, ax = plt.subplots()\nline, = ax.plot([1, 2], [4, 1])\nax.set_ylabel('y')\nplt.tight_layout()\n"
)
PLACE = "print(ax.get_position().bounds)"
DEPTH = "def down(n):\n    return 1 + down(n - 1) if n else 0\n"

SCRIPTS = {
    "main guard": Idiom("if __name__ == '__main__':\n    print(__doc__, __package__, __spec__, __annotations__)"),
    "own path": Idiom("import os, sys\nprint(sys.argv, os.path.dirname(os.path.abspath(__file__)) == sys.path[0])"),
    "typed lines": Idiom("import sys\nprint(int(input()) + 1, sys.stdin.readlines())"),
    "descriptor 0": Idiom("print(open(0).read().split())"),
    "too many inputs": Idiom("for _ in range(9):\n    input()", "EOFError"),
    "exit with text": Idiom("import sys\nprint('a')\nsys.exit('no file')"),
    "exit and quit": Idiom("try:\n    quit(2)\nfinally:\n    print('leaving')"),
    "argparse": Idiom("import argparse\np = argparse.ArgumentParser()\np.add_argument('file')\np.parse_args()"),
    "bytes to stdout": Idiom("import sys\nprint('é', flush=True)\nsys.stdout.buffer.write(b'x\\n')"),
    "rewrapped stdout": Idiom("import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\nprint('π')"),
    "reconfigured stdout": Idiom("import sys\nsys.stdout.reconfigure(encoding='utf-8')\nprint('π')"),
    "stdout to a file": Idiom("import sys\nsys.stdout = open('out.txt', 'w')\nprint('kept')"),
    "logging": Idiom("import logging, sys\nlogging.basicConfig(stream=sys.stdout)\nlogging.warning('low')"),
    "destructor": Idiom("import math\nclass A:\n    def __del__(self):\n        print('gone', math.pi)\na = A()"),
    "doctest": Idiom("'''\n>>> 1 + 1\n3\n'''\nimport doctest\nprint(doctest.testmod(verbose=False).failed, end='')"),
    "unittest": Idiom("import unittest as u\nclass T(u.TestCase):\n    def test(self):\n        assert 0\nu.main()"),
    "pickled class": Idiom(
        "import dataclasses, pickle\n@dataclasses.dataclass\nclass P:\n    x: int\n"
        "pickle.dump(P(1), open('p', 'wb'))\nprint(pickle.load(open('p', 'rb')))"
    ),
    "own source": Idiom("import inspect\ndef f():\n    pass\nprint(inspect.getsource(f))"),
    "open in a class": Idiom("class R:\n    read = open\nprint(R().read('rain.csv').readline())"),
    "open by keyword": Idiom("print(open(file='rain.csv', mode='r', encoding='utf-8').readline())"),
    "recursion within the limit": Idiom(DEPTH + "print(down(990))"),
    "recursion past the limit": Idiom(DEPTH + "print(down(1005))", "RecursionError"),
    "raised recursion limit": Idiom(
        DEPTH + "import sys\nsys.setrecursionlimit(20_000)\nprint(sys.getrecursionlimit(), down(19_990))"
    ),
    "larger stack": Idiom(
        "import resource as r, threading\nr.setrlimit(r.RLIMIT_STACK, (r.getrlimit(r.RLIMIT_STACK)[1],) * 2)\n"
        "threading.stack_size(2**26)\nthreading.Thread(target=print, args=['deep']).start()"
    ),
    "large garbage in cycles": Idiom("for _ in range(9000):\n    node = [bytes(200_000)]\n    node.append(node)"),
    "thread pool": Idiom(
        "from concurrent.futures import ThreadPoolExecutor\nprint(list(ThreadPoolExecutor(3).map(abs, [-1, -2])))"
    ),
    "asyncio": Idiom(
        "import asyncio\nasync def main():\n"
        "    return await asyncio.gather(asyncio.sleep(0.01, 1), asyncio.to_thread(abs, -2))\n"
        "print(asyncio.run(main()))"
    ),
    "socket pair": Idiom(
        "import socket\na, b = socket.socketpair()\na.sendall(b'hi')\na.shutdown(1)\nprint(b.recv(9))"
    ),
    "alarm": Idiom(
        "import signal\nsignal.signal(signal.SIGALRM, lambda *_: 1 / 0)\nsignal.setitimer(0, 0.01)\nsignal.pause()",
        "ZeroDivisionError",
    ),
    "sqlite": Idiom(
        "import sqlite3\nfor mode in ('delete', 'wal'):\n    db = sqlite3.connect(f'{mode}.db')\n"
        "    db.executescript(f'pragma journal_mode={mode}; create table t(x); insert into t values (7)')\n"
        "    db.close()\n    print(sqlite3.connect(f'{mode}.db').execute('select x from t').fetchall())\n"
    ),
    "shelve": Idiom("import shelve\nwith shelve.open('s') as s:\n    s['a'] = 1\nprint(shelve.open('s', 'r')['a'])"),
    "file lock": Idiom("import fcntl\nf = open('l', 'w')\nfcntl.flock(f, fcntl.LOCK_EX)\nfcntl.lockf(f, 2)\nprint(1)"),
    "moves and copies": Idiom(
        "import os, shutil\nos.makedirs('a/b')\nshutil.copy2('rain.csv', 'a')\nos.rename('a/rain.csv', 'a/b/r.csv')\n"
        "shutil.copytree('a', 'c')\nshutil.rmtree('a')\nprint(os.listdir('c/b'))"
    ),
    "modes and times": Idiom(
        "import os, pathlib\np = pathlib.Path('f')\np.write_text('abc')\np.touch()\nos.truncate(p, 1)\np.chmod(0o640)\n"
        "os.utime(p, (5, 1e9))\nprint(oct(p.stat().st_mode), os.path.getmtime(p), p.stat().st_size)"
    ),
    "temporary file": Idiom("import tempfile\nwith tempfile.NamedTemporaryFile() as f:\n    print(f.write(b'12'))"),
    "zipped input": Idiom(
        "import io, zipfile\nz = zipfile.ZipFile(io.BytesIO(), 'w')\nz.write('rain.csv')\nprint(z.namelist())"
    ),
    "user name": Idiom("import getpass, os, pwd\nprint(bool(getpass.getuser()), bool(pwd.getpwuid(os.getuid())[0]))"),
    "own memory": Idiom(
        "import psutil, resource\np = psutil.Process()\n"
        "print(p.memory_info().rss > 0, p.cpu_times().user >= 0, p.num_threads(), resource.getrusage(0)[2] > 0)"
    ),
    "cleaned copy of an input": Idiom(
        "import os\nif not os.path.exists('clean/rain.csv'):\n    os.makedirs('clean')\n"
        "    open('clean/rain.csv', 'w').write('cleaned')\nprint(open('clean/rain.csv').read())"
    ),
    "ready for no Colab": Idiom("try:\n    import google.colab\nexcept ImportError:\n    print('at home')"),
    "missing file": Idiom("open('data/snow.csv')", "FileNotFoundError"),
    "missing folder": Idiom("open('out/rain.csv', 'w')", "FileNotFoundError"),
    "seeded": Idiom("import random\nrandom.seed(0)\nprint(random.random(), random.Random(1).random())"),
    "not seeded with 0": Idiom("import random\nassert random.random() == random.Random(0).random()", "AssertionError"),
    "forgot ctypes.util": Idiom("import ctypes\nctypes.util", "AttributeError"),
    "urllib.parse by way of another": Idiom("import pathlib, urllib\nprint(urllib.parse.quote('a b'))"),
    "forgot an import": Idiom("print(math.pi)", "NameError"),
    "own module": Idiom("import tools\nprint(tools.X)", beside={"tools.py": "X = __name__"}),
    "own module named as Python's": Idiom("import random\nrandom.seed(1)", "AttributeError", {"random.py": ""}),
    "own package named as Python's": Idiom(
        "from json.mine import X\nprint(X)", beside={"json/__init__.py": "", "json/mine.py": "X = 1"}
    ),
    "own module named as a library": Idiom("import pandas\nprint(pandas.X)", beside={"pandas.py": "X = 1"}),
    "syntax error": Idiom("print(1)\nprint 2", "SyntaxError"),
    "own module that breaks numpy": Idiom("import numpy", "AttributeError", {"numbers.py": ""}),
    "numpy's lazy parts": Idiom(
        "import numpy as np\nnp.random.seed(0)\n"
        "print(np.random.rand(), np.ma.masked, np.fft.fft([1]), np.loadtxt('rain.csv', delimiter=',', skiprows=1))"
    ),
    "numpy not seeded with 0": Idiom(
        "import numpy as np\nsame = np.random.rand() == np.random.RandomState(0).rand()\n"
        "assert same or np.random.default_rng().random() == np.random.default_rng(0).random()",
        "AssertionError",
    ),
    "asks what is loaded": Idiom("import numpy, sys\nprint('matplotlib' in sys.modules)"),
    "forgot pyplot": Idiom("import matplotlib\nmatplotlib.pyplot.plot([1])", "AttributeError"),
    "forgot PIL.Image": Idiom("import numpy, PIL\nPIL.Image.new('L', (1, 1))", "AttributeError"),
    "pandas": Idiom(
        "import matplotlib, pandas as pd\nrain = pd.read_csv('rain.csv')\nprint(rain.describe())\n"
        "rain.to_csv('o.csv')\nrain.plot(x='day')\nmatplotlib.pyplot.savefig('rain.png')"
    ),
    "patches by way of pyplot": Idiom(
        PLOT + "import matplotlib as mpl\nprint(mpl.patches.Circle((0, 0)))\n"
        "plt.rcParams['figure.figsize'][0] = 3\nprint(plt.figure().get_size_inches())"
    ),
    "own matplotlibrc": Idiom(
        "import matplotlib\nprint(matplotlib.rcParams['font.size'])", beside={"matplotlibrc": "font.size: 7"}
    ),
    "saved plot, read back": Idiom(LINE + "plt.savefig('a.png')\nprint(plt.imread('a.png').mean())"),
    "saved plot, renamed and measured": Idiom(
        LINE + "import os\nplt.savefig('a.jpg')\nos.rename('a.jpg', 'b.jpg')\nprint(os.path.getsize('b.jpg'))"
    ),
    "pixels of the canvas": Idiom(
        LINE + "import zlib\nplt.draw()\nprint(zlib.crc32(plt.gcf().canvas.buffer_rgba()))\n"
        "plt.savefig('a.png', quality_of_ink=1)",
        "TypeError",
    ),
    "seaborn's colours without it": Idiom(
        "if __name__ == 'other':\n    import scipy\n" + PLOT + "plt.imshow([[1]], cmap='rocket')", "ValueError"
    ),
}

# These run on a public input, where `n` is 1, and on a hidden one, where it is 2. The error is the hidden run's.
SCRIPTS_WITH_A_HIDDEN_RUN = {
    "nothing kept": Idiom(N + "import random\nrandom.seed(n)\nprint(random.random(), input())"),
    "kept on a library": Idiom(N + "import math\nif n == 1:\n    math.kept = 1\nprint(math.kept)", "AttributeError"),
    "kept by an alias": Idiom(N + "import csv\nc = csv\nn == 1 and setattr(c, 'k', 1)\nprint(c.k)", "AttributeError"),
    "kept in a registry": Idiom(N + "import csv\nn == 1 and csv.register_dialect('d')\ncsv.get_dialect('d')", "Error"),
    "kept in a file": Idiom(N + "open('kept', 'w' if n == 1 else 'r')", "FileNotFoundError"),
    "kept in its own module": Idiom(
        N + "from box import items\nitems.append(n)\nprint(items[n - 1])", "IndexError", {"box.py": "items = []"}
    ),
    "kept recursion limit": Idiom(N + DEPTH + "n == 1 and sys.setrecursionlimit(9999)\ndown(2000)", "RecursionError"),
    "kept filter on warnings": Idiom(
        N + "import warnings as w\nn == 1 and w.simplefilter('error')\n"
        "try:\n    w.warn('a')\nexcept UserWarning:\n    print('raised')"
    ),
    "kept print options": Idiom(N + "import numpy as np\nprint(np.array([1 / 3]))\nnp.set_printoptions(precision=2)"),
    "kept figure and style": Idiom(
        N + LINE + "print(len(plt.gca().lines), plt.gca().get_facecolor())\nplt.legend(['a'])\nplt.savefig('a.jpg')\n"
        "plt.style.use('ggplot')"
    ),
    "laid out and saved": Idiom(LAID_OUT + "plt.savefig('a.png')\nplt.close()"),
    "laid out and measured": Idiom(LAID_OUT + "plt.savefig('a.png')\n" + PLACE),
    "laid out and labelled": Idiom(LAID_OUT + "plt.xlabel('x')\n" + PLACE),
    "laid out and adjusted": Idiom(LAID_OUT + "plt.subplots_adjust(top=0.5)\n" + PLACE),
    "laid out and resized": Idiom(LAID_OUT + "fig.dpi = 50\nfig.set_size_inches(3, 3)\n" + PLACE),
    "laid out and restyled": Idiom(LAID_OUT + "plt.rc('font', size=30)\n" + PLACE),
    "laid out, and a held line changed": Idiom(LAID_OUT + "line.set_ydata([0, 1e6])\nax.relim()\n" + PLACE),
    "laid out, and a held line measured": Idiom(LAID_OUT + "print(line.get_window_extent().bounds)"),
    "laid out and copied": Idiom(LAID_OUT + "import copy\nax = copy.deepcopy(fig).axes[0]\n" + PLACE),
    "laid out and cleared": Idiom(LAID_OUT + "plt.clf()\nax = plt.gca()\n" + PLACE),
    "laid out, and its type": Idiom(LAID_OUT + "print(type(ax), type(fig) is plt.Figure)"),
    "laid out, and its pixels": Idiom(LAID_OUT + "fig.canvas.draw()\nprint(sum(bytes(fig.canvas.buffer_rgba())))"),
    "laid out, and the file read": Idiom(LAID_OUT + "plt.savefig('a.png')\nprint(plt.imread('a.png').sum())"),
    "cannot be laid out": Idiom(N + LINE + "plt.title('$x' + '^' * n + '2$')\nplt.tight_layout()", "ValueError"),
    "cannot be drawn": Idiom(N + LINE + "plt.title('$x' + '^' * n + '2$')\nplt.savefig('a.png')", "ValueError"),
}

# Each defines `f`, which is called with 3 and then with 900. The error is that of the second call.
MODULES = {
    "recursion": Idiom(DEPTH + "f = lambda n: down(n + 85)"),
    "recursion past the limit": Idiom(DEPTH + "f = lambda n: down(n + 110)", "RecursionError"),
    "state between calls": Idiom("def f(n, seen=[]):\n    seen.append(n)\n    return seen[:]"),
    "stdout under another name": Idiom("from sys import stdout\ndef f(n):\n    stdout.write(f'{n}\\n')"),
    "logging": Idiom("import logging, sys\nlogging.basicConfig(stream=sys.stdout)\nf = logging.error"),
    "rewrapped stdout": Idiom("import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nf = print"),
    "knows itself": Idiom("'Doc.'\n'A note.'\ndef f(n):\n    return [__doc__, __name__, __package__, __spec__.name]"),
    "dataclass": Idiom(
        "from __future__ import annotations\nimport dataclasses, pickle\n@dataclasses.dataclass\nclass P:\n    x: Q\n"
        "f = lambda n: pickle.loads(pickle.dumps(P(n))).x"
    ),
    "asyncio": Idiom("import asyncio\ndef f(n):\n    return asyncio.run(asyncio.sleep(0, n))"),
    "own module": Idiom("from numbers import twice as f", beside={"numbers.py": "twice = lambda n: 2 * n"}),
    "forgot a submodule": Idiom("import ctypes\ndef f(n):\n    return ctypes.util", "AttributeError"),
    "raises": Idiom("def f(n):\n    return [0] * 3 + [[0] * 9][n // 900]", "IndexError"),
}

# Each notebook's cells. `f` is a function that the rubric names, and so has a time limit.
NOTEBOOKS = {
    "python": [
        Idiom("x = 6\nx * 7"),
        Idiom("_ + 1"),
        Idiom("x;"),
        Idiom("display({'b': 1, 'a': [2]})\nprint('after')"),
        Idiom("import sys\nkept = sys.stdout\nprint(__name__)"),
        Idiom("print('from the cell before', file=kept)"),
        Idiom("print(1)\nundefined", "NameError"),
        Idiom("print 1", "SyntaxError"),
        Idiom("print(__file__)", "NameError"),
        Idiom("def f(n):\n    f.calls += 1\n    return 1 + f(n - 1) if n else 0\nf.calls = 0\nf(900), f.calls"),
        Idiom("f(5000)", "RecursionError"),
        Idiom("sys.setrecursionlimit(10**6)\nf(100_000)"),
        Idiom("import functools\n@functools.cache\ndef f(n):\n    return n and f(n - 1) + 1\nf(300), f.cache_info()"),
        Idiom("import pickle\nclass P:\n    pass\ntype(pickle.loads(pickle.dumps(P()))).__name__"),
        Idiom("import asyncio\nawait asyncio.sleep(0, 'awaited')"),
        Idiom("asyncio.run(asyncio.Event().wait())", "RuntimeError"),
        Idiom("import statistics\nstatistics.mean([1, 3])", beside={"statistics.py": "", "tools.py": "X = 1"}),
        Idiom("import tools, urllib\ntools.X, urllib.parse.quote(' ')"),
        Idiom("import sqlite3\nsqlite3.connect('a.db').execute('create table t(x)').fetchall()"),
    ],
    "IPython's syntax": [
        Idiom("text = '%d!' % 3\nsize = 7 \\\n    % 4\ntext, size != 3"),
        Idiom("here =  %pwd\nif here:\n    there = \\\n        %pwd\nhere == there"),
        Idiom("/print 1 2\n,print a b\n;print c d"),
    ],
    "layout": [
        Idiom(LINE + "plt.ylabel('y')\nkept = iter([plt.gca()])\nplt.tight_layout()\nplt.show()"),
        Idiom("[round(float(each), 1) for each in next(kept).get_position().bounds]"),
    ],
    "magics": [
        Idiom("%load_ext autoreload\n%autoreload 2\n%aimport os\nprint('loaded')"),
        Idiom("%%capture\n%%writefile helper.py\nX = 1"),
        Idiom("import helper\nhelper.X"),
        Idiom("%%capture output\nprint('quiet')"),
        Idiom("output.stdout"),
        Idiom("%%capture\n%time y = 5\n%timeit -n1 -r1 y"),
        Idiom("%run helper.py\nX + y"),
        Idiom(
            "%load_ext mine\n%twice ab",
            beside={
                "mine.py": "def load_ipython_extension(shell):\n"
                "    shell.register_magic_function(lambda line: line * 2, magic_name='twice')"
            },
        ),
        Idiom("%no_such_magic", "UsageError"),
        Idiom("%%capture\nimport os\nos.mkdir('in')\n%cd in"),
        Idiom("os.path.basename(os.getcwd())"),
    ],
    "libraries": [
        Idiom("import numpy as np, pandas as pd\nrain = pd.read_csv('rain.csv')\nrain"),
        Idiom("np.random.seed(0)\nnp.random.rand(2)"),
        Idiom("%matplotlib inline\nimport matplotlib\nplt = matplotlib.pyplot\nplt.plot(rain.mm);"),
        Idiom("print(plt.get_fignums())\nplt.plot([1])\nplt.show()\nprint(plt.get_fignums())"),
        Idiom("plt.plot([1, 2])\nplt.savefig('a.png')\nplt.imread('a.png').shape"),
        Idiom("figure = plt.figure()\nplt.title('$x^^2$')\nplt.close()\nfigure.savefig('b.png')", "ValueError"),
    ],
    "forgot pyplot": [Idiom("import matplotlib\nmatplotlib.pyplot", "AttributeError"), Idiom("pd", "NameError")],
}
