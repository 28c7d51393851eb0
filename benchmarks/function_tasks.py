"""Ten small tasks, each with two examples, a careful written suite, and right and wrong solutions. All model-written.

Each solution defines `f`. The right ones lean on the task's preconditions where it has any.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    name: str
    precondition: str
    examples: str
    """This, `written` and `generated` are source for a rubric."""
    written: str
    reference: str
    right: tuple[str, ...]
    wrong: tuple[str, ...]
    generated: str = "Generated(hold=False)"


TASKS = (
    Task(
        "run_lengths",
        precondition="",
        examples='["aaabcc", "xyyx"]',
        written='["", "a", "aa", "ab", "abab", "aabbaa", "zzzzzzzzzzzz", "abbbbc", "aab", "abb"]',
        reference="""
def f(text):
    runs = []
    for letter in text:
        if runs and runs[-1][0] == letter:
            runs[-1] = (letter, runs[-1][1] + 1)
        else:
            runs.append((letter, 1))
    return runs""",
        right=(
            "def f(s): return [(k, len(list(g))) for k, g in itertools.groupby(s)]",
            r"def f(s): return [(m[1], len(m[0])) for m in re.finditer(r'(\w)\1*', s)]",
        ),
        wrong=(
            "def f(s): return list(collections.Counter(s).items())",
            "def f(s): return [(k, s.count(k)) for k, _ in itertools.groupby(s)]",
            "def f(s): return [(k, min(3, len(list(g)))) for k, g in itertools.groupby(s)]",
            "def f(s): return [(k, len(list(g))) for k, g in itertools.groupby(s[0] + s[1:])]",
            "def f(s): return [(k, len(list(g))) for k, g in itertools.groupby(s)] if len(s) > 1 else []",
        ),
    ),
    Task(
        "leap_year",
        precondition="",
        examples="[2024, 2023]",
        written="[1900, 2000, 1600, 1800, 1996, 2001, 2002, 2010, 2100, 1950]",
        reference="def f(year): return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)",
        right=(
            "def f(y): return calendar.isleap(y)",
            "def f(y): return (datetime.date(y, 3, 1) - datetime.date(y, 2, 1)).days == 29",
        ),
        wrong=(
            "def f(y): return y % 4 == 0",
            "def f(y): return y % 2 == 0",
            "def f(y): return y % 4 == 0 and y % 100 != 0",
            "def f(y): return y % 4 == 0 and (y % 100 != 0 or y % 200 == 0)",
            "def f(y): return y % 4 == 0 and (y % 100 != 0 or y % 1000 == 0)",
        ),
    ),
    Task(
        "second_largest",
        precondition="",
        examples="[[4, -2, 9, 4, 7], [3, 8]]",
        written="[[1, 2], [2, 1], [5, 5, 3], [-1, -5, -3], [0, -1], [1, 0, 1], [1, 2, 3, 4], [9, 1, 5], [2, 7, 2]]",
        reference="def f(numbers): return sorted(set(numbers))[-2]",
        right=(
            "def f(xs): return max(x for x in xs if x < max(xs))",
            "def f(xs): return heapq.nlargest(2, set(xs))[1]",
        ),
        wrong=(
            "def f(xs): return sorted(xs)[-2]",
            "def f(xs): return max([0] + [x for x in xs if x < max(xs)])",
            "def f(xs): return list(set(xs))[-2]",
            "def f(xs): return sorted(set(xs), key=abs)[-2]",
            "def f(xs): return max(x for x in xs if x and x < max(xs))",
            """
def f(xs):
    best = second = -math.inf
    for x in xs:
        if x > best:
            best, second = x, best
    return second""",
        ),
    ),
    Task(
        "merge",
        precondition="both lists ascend",
        examples="[([1, 4, 4, 9], [2, 3]), ([-3, 5], [0, 6, 6, 7, 8])]",
        written="[([], []), ([1], []), ([], [1, 2]), ([1, 2], [1, 2]), ([5, 6], [1, 2]), ([1, 2], [5, 6]), "
        "([0], [0]), ([-5, -1], [0, 3]), ([2, 2, 2], [2])]",
        reference="""
def f(first, second):
    merged, i, j = [], 0, 0
    for _ in range(len(first) + len(second)):
        if j == len(second) or (i < len(first) and first[i] <= second[j]):
            merged.append(first[i])
            i += 1
        else:
            merged.append(second[j])
            j += 1
    return merged""",
        right=("def f(a, b): return sorted(a + b)", "def f(a, b): return list(heapq.merge(a, b))"),
        wrong=(
            "def f(a, b): return sorted(set(a + b))",
            "def f(a, b): return sorted(a + [x for x in b if x not in a])",
            "def f(a, b): return sorted(a + b) if a and b else []",
            "def f(a, b): return sorted(a + b) if b else b",
            "def f(a, b): return a[:1] + sorted(a[1:] + b)",
        ),
    ),
    Task(
        "top_students",
        precondition="names and marks are distinct, and 0 <= k <= len",
        examples='[([("ann", 71), ("bo", 88), ("cy", 9)], 2), '
        '([("di", 55), ("ed", 40), ("flo", 93), ("gus", 62), ("al", 7)], 4)]',
        written='[([], 0), ([("a", 1)], 1), ([("a", 1)], 0), ([("b", 0), ("a", 5)], 2), '
        '([("a", 9), ("b", 10), ("c", 100)], 3), ([("a", 3), ("b", 2), ("c", 1)], 1), ([("a", 1), ("b", 2)], 0)]',
        reference="def f(marks, k): return [name for name, _ in sorted(marks, key=lambda pair: -pair[1])[:k]]",
        right=(
            "def f(m, k): return [{b: a for a, b in m}[x] for x in sorted(dict(m).values())[::-1][:k]]",
            "def f(m, k): return [sorted(m, key=lambda p: p[1])[-1 - i][0] for i in range(k)]",
        ),
        wrong=(
            "def f(m, k): return [a for a, _ in sorted(m, key=lambda p: p[1])[-k:][::-1]]",
            "def f(m, k): return [a for a, _ in sorted(m, key=lambda p: str(p[1]), reverse=True)[:k]]",
            "def f(m, k): return [a for a, b in sorted(m, key=lambda p: -p[1])[:k] if b]",
            "def f(m, k): return [a for a, b in sorted(m, key=lambda p: -p[1]) if b > sorted(dict(m).values())[~k]]",
            "def f(m, k): return [a for a, _ in sorted(m, reverse=True)[:k]]",
        ),
    ),
    Task(
        "join_intervals",
        precondition="each starts before it ends, and they ascend by their starts",
        examples="[[(1, 4), (2, 6), (8, 9)], [(0, 2), (3, 12), (5, 7), (14, 15)]]",
        written="[[], [(1, 2)], [(1, 2), (2, 3)], [(1, 2), (3, 4)], [(1, 9), (2, 3), (4, 5)], "
        "[(0, 3), (1, 5), (4, 8)], [(0, 1), (2, 4), (3, 5)]]",
        reference="""
def f(intervals):
    joined = []
    for start, end in intervals:
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined""",
        right=(
            """
def f(spans):
    if len(spans) < 2:
        return spans
    (a, b), (c, d), *rest = sorted(spans)
    return f([(a, max(b, d)), *rest]) if c <= b else [(a, b), *f([(c, d), *rest])]""",
            """
def f(spans):
    halves = sorted({x for a, b in spans for x in range(2 * a, 2 * b + 1)})
    runs = [[x for _, x in g] for _, g in itertools.groupby(enumerate(halves), lambda p: p[1] - p[0])]
    return [(run[0] // 2, run[-1] // 2) for run in runs]""",
        ),
        wrong=(
            """
def f(spans):
    if len(spans) < 2:
        return spans
    (a, b), (c, d), *rest = spans
    return [(a, max(b, d)), *f(rest)] if c <= b else [(a, b), *f([(c, d), *rest])]""",
            """
def f(spans):
    if len(spans) < 2:
        return spans
    (a, b), (c, d), *rest = spans
    return f([(a, d), *rest]) if c <= b else [(a, b), *f([(c, d), *rest])]""",
        ),
    ),
    Task(
        "median_of_odd",
        precondition="the length is odd, which is stated with `where`",
        examples="[[7, 1, 4], [2, 10, 2, -5, 3]]",
        written="[[5], [1, 2, 3], [3, 2, 1], [2, 2, 9], [1, 9, 9], [-4, -9, -1], [9, 1, 8, 2, 7, 3, 6], [0, 0, 0]]",
        generated="Generated(where=lambda numbers: len(numbers) % 2 == 1, hold=False)",
        reference="def f(numbers): return sorted(numbers)[len(numbers) // 2]",
        right=("def f(xs): return statistics.median(xs)", "def f(xs): return sorted(xs)[(len(xs) - 1) // 2]"),
        wrong=(
            "def f(xs): return xs[len(xs) // 2]",
            "def f(xs): return sorted(xs)[round(len(xs) / 2)]",
            "def f(xs): return sorted(set(xs))[(len(set(xs)) - 1) // 2]",
            "def f(xs): return sorted(xs)[1]",
            "def f(xs): return sorted(xs)[len(xs) // 2] if len(xs) > 1 else None",
        ),
    ),
    Task(
        "ridge_loss",
        precondition="the shapes of the arrays agree",
        examples="[(np.array([[1.0, 2.5], [0.5, -1.0], [3.0, 2.0]]), np.array([1.5, -2.0, 0.5]), "
        "np.array([0.5, -1.5]), 0.1), "
        "(np.array([[2.0, 0.5, -1.5], [1.0, 3.0, 2.5]]), np.array([4.0, -0.5]), np.array([1.0, 0.25, -2.0]), 2.5)]",
        written="[(np.array([[2.0]]), np.array([1.0]), np.array([3.0]), 0.5), "
        "(np.array([[1.0, 2.0], [3.0, 5.0]]), np.array([1.0, -1.0]), np.array([2.0, -3.0]), 1.0), "
        "(np.array([[1.0], [2.0], [4.0]]), np.array([0.0, 1.0, 2.0]), np.array([-2.0]), 0.0), "
        "(np.array([[1.0, -2.0, 0.5]]), np.array([3.0]), np.array([1.0, 2.0, 4.0]), 2.0)]",
        reference="def f(X, y, w, penalty): return np.sum((X @ w - y) ** 2) / (2 * len(y)) + penalty * (w @ w)",
        right=(
            "def f(X, y, w, p): return np.linalg.norm(y - X.dot(w)) ** 2 / 2 / X.shape[0] + p * np.sum(w**2)",
            "def f(X, y, w, p): return np.mean([(r @ w - y[i]) ** 2 for i, r in enumerate(X)]) / 2 + p * sum(w * w)",
        ),
        wrong=(
            "def f(X, y, w, p): return np.sum((X @ w - y) ** 2) / (2 * len(w)) + p * (w @ w)",
            "def f(X, y, w, p): return np.mean((X @ w - y[:, None]) ** 2) / 2 + p * (w @ w)",
            "def f(X, y, w, p): return np.mean(((X.T if len(X) == len(w) else X) @ w - y) ** 2) / 2 + p * (w @ w)",
            "def f(X, y, w, p): return np.mean((X.squeeze() @ w - y) ** 2) / 2 + p * (w @ w)",
            "def f(X, y, w, p): return np.mean((X @ w - y) ** 2) / 2 + p * np.abs(w).sum()",
        ),
    ),
    Task(
        "precision",
        precondition="both arrays hold 0 and 1, and have one length",
        examples="[(np.array([1, 0, 1, 1, 0]), np.array([1, 1, 0, 1, 0])), (np.array([0, 1, 0]), np.array([1, 1, 0]))]",
        written="[(np.array([1]), np.array([1])), (np.array([0, 0]), np.array([0, 0])), "
        "(np.array([1, 1]), np.array([0, 0])), (np.array([0, 0]), np.array([1, 1])), "
        "(np.array([1, 1, 1, 0]), np.array([1, 0, 0, 0])), (np.array([1, 0, 0, 0]), np.array([1, 1, 1, 1]))]",
        reference="""
def f(truth, predicted):
    called = np.sum(predicted == 1)
    if called == 0:
        return 0.0
    return np.sum((truth == 1) & (predicted == 1)) / called""",
        right=(
            "def f(t, p): return t @ p / max(p.sum(), 1)",
            "def f(t, p): return t[p.astype(bool)].mean() if p.any() else 0",
        ),
        wrong=(
            "def f(t, p): return t @ p / p.sum()",
            "def f(t, p): return t @ p / max(t.sum(), 1)",
            "def f(t, p): return t @ p / p.sum() if p.any() else 1.0",
            "def f(t, p): return t @ p / p.sum() if t.any() else 0.0",
            "def f(t, p): return np.mean(t == p)",
            "def f(t, p): return t[p].mean() if p.any() else 0.0",
        ),
    ),
    Task(
        "sales_by_shop",
        precondition="",
        examples='[(pd.DataFrame({"shop": ["north", "south", "north", "east"], "units": [3, 5, 8, 5], '
        '"price": [2.5, 4.0, None, 1.25]}), 4), '
        '(pd.DataFrame({"shop": ["west", "east", "west"], "units": [9, 2, 7], "price": [3.0, 0.5, 3.0]}), 6)]',
        written="[(pd.DataFrame(rows, columns=['shop', 'units', 'price']), least) for rows, least in ["
        "([('a', 4, 2.0)], 4), ([('a', 1, 2.0), ('b', 2, 1.0)], 9), ([('a', 5, 2.0), ('a', 5, 2.0)], 1), "
        "([('b', 5, None), ('a', 6, 1.5)], 0), ([('a', 2, 1.0), ('a', 3, 4.0), ('b', 9, 0.5)], 3), "
        "([('a', 2, 1.5), ('a', 7, None), ('a', 6, 2.0)], 2)]]",
        reference="""
def f(sales, least):
    kept = sales[sales["units"] >= least].dropna()
    return (kept["units"] * kept["price"]).groupby(kept["shop"]).sum().to_dict()""",
        right=(
            """
def f(sales, least):
    totals = {}
    for shop, units, price in sales.itertuples(index=False):
        if units >= least and price == price:
            totals[shop] = totals.get(shop, 0) + units * price
    return totals""",
            "def f(s, n): return {k: g.units @ g.price for k, g in s[s.units >= n].dropna().groupby('shop')}",
        ),
        wrong=(
            "def f(s, n): return {k: (g.units * g.price).sum() for k, g in s[s.units >= n].groupby('shop')}",
            "def f(s, n): return {k: g.units.sum() * g.price.mean() "
            "for k, g in s[s.units >= n].dropna().groupby('shop')}",
            "def f(s, n): return {k: g.units @ g.price "
            "for k, g in s[s.units >= n].dropna().drop_duplicates().groupby('shop')}",
            "def f(s, n): return {r.shop: r.units * r.price for r in s[s.units >= n].dropna().itertuples()}",
            "def f(s, n): return {k: g.units @ g.price for k, g in s.dropna().groupby('shop') if g.units.max() >= n}",
        ),
    ),
)
