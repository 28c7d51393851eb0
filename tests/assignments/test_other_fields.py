"""Ten small assignments from other fields, each with right answers in other styles and near misses.

They share one rubric and one class. Student `n` hands in the nth answer to every question that has so many.
The verdicts are model-labelled.
"""

import textwrap
from dataclasses import dataclass, field

import pytest
from classroom import course, grade


@dataclass(frozen=True)
class Task:
    """One question. Each answer is the expression that a function returns, or the lines that a script prints with."""

    parameters: str
    cases: str
    solution: str
    right: list[str]
    wrong: list[str]
    unclear: list[str] = field(default_factory=list)
    options: str = ""

    @property
    def answers(self):
        groups = (("pass", self.right), ("fail", self.wrong), ("review", self.unclear))
        return [(answer, status) for status, answers in groups for answer in answers]


def script(solution, right, wrong, unclear=()):
    return Task("", "", solution, right, wrong, list(unclear))


PHOTONS = {
    "energy": Task(
        "nm",
        "[486.1, 656.3]",
        "6.62607015e-34 * 299792458 / (nm * 1e-9)",
        ["1.98644586e-16 / nm", "float(f'{1.98644586e-16 / nm:.4e}')"],
        ["1239.84 / nm"],
        ["0.0", "6.62607015e-34 * 299792458 / nm"],
    ),
    "spectrum": Task(
        "n",
        "[3, 4]",
        "{'metres': 1 / (1.097e7 * (1 / 4 - 1 / n**2)), 'hertz': 3e8 * 1.097e7 * (1 / 4 - 1 / n**2)}",
        ["dict(hertz=3.291e15 * (n * n - 4) / (4 * n * n), metres=4 * n * n / (n * n - 4) / 1.097e7)"],
        ["{'metres': 1 / (1.1e7 * (1 / 4 - 1 / n**2)), 'hertz': 3e8 * 1.097e7 * (1 / 4 - 1 / n**2)}"],
    ),
    "components": Task(
        "degrees",
        "[90, 30]",
        "(5 * math.cos(math.radians(degrees)), 5 * math.sin(math.radians(degrees)))",
        [
            "[5 * math.sin(math.radians(90 - degrees)), 5 * math.cos(math.radians(90 - degrees))]",
            "np.round(5 * np.array([np.cos(np.deg2rad(degrees)), np.sin(np.deg2rad(degrees))]), 6)",
        ],
        ["(5 * math.cos(degrees), 5 * math.sin(degrees))"],
    ),
}
WORDS = {
    "frequencies": Task(
        "text",
        "['The cat saw the Cat, and the dog.']",
        "Counter(re.findall('[a-z]+', text.lower()))",
        ["pd.Series(re.findall(r'\\w+', text.lower())).value_counts()"],
        ["Counter(text.lower().split())", "Counter(re.findall(r'\\w+', text))"],
    ),
    "lengths": Task(
        "text",
        "['a bb cc a dddd bb bb']",
        "pd.Series([len(word) for word in text.split()]).value_counts()",
        ["Counter(map(len, text.split()))", "pd.Series(text.split()).str.len().value_counts()"],
        ["pd.Series([len(word) + 1 for word in text.split()]).value_counts()", "[4, 2, 1]"],
        ["pd.Series(Counter(map(len, text.split()))).sort_index()"],
    ),
    "bigrams": Task(
        "text",
        "['to be or not to be']",
        "list(zip(text.split(), text.split()[1:]))",
        ["np.array(list(itertools.pairwise(text.split())))[::-1]"],
        ["list(set(itertools.pairwise(text.split())))", "list(zip(text.split()[1:], text.split()))"],
        options="any_order=True",
    ),
}
STATISTICS = {
    "z_test": Task(
        "xs",
        "[[5.1, 4.8, 5.6, 5.3, 4.9, 5.4]]",
        "((z := (np.mean(xs) - 4.3) / (np.std(xs, ddof=1) / len(xs) ** 0.5)), math.erfc(z / 2**0.5))",
        ["[(z := (statistics.mean(xs) - 4.3) * 6**0.5 / statistics.stdev(xs)), math.erfc(abs(z) * 0.5**0.5)]"],
        ["((z := (np.mean(xs) - 4.3) / (np.std(xs) / len(xs) ** 0.5)), math.erfc(z / 2**0.5))"],
        ["((z := (np.mean(xs) - 4.3) / (np.std(xs, ddof=1) / len(xs) ** 0.5)), math.erfc(z / 2**0.5) / 2)"],
    ),
    "standardised": Task(
        "t",
        "[pd.DataFrame({'h': [1.62, 1.75, 1.81, 1.58], 'w': [61.2, 72.9, 90.3, 55.1]})]",
        "((t - t.mean()) / t.std()).agg(['mean', 'std'])",
        ["(t / t.std() - t.mean() / t.std()).describe().loc[['mean', 'std']]"],
        ["((t - t.mean()) / t.std(ddof=0)).agg(['mean', 'std'])", "((t - t.median()) / t.std()).agg(['mean', 'std'])"],
    ),
    "residual_sum": Task(
        "xs",
        "[[0.1, 0.7, 2.3], [1.1, 2.2, 9.9]]",
        "sum(x - sum(xs) / len(xs) for x in xs)",
        ["0.0", "(np.array(xs) - np.mean(xs)).sum()"],
        ["sum(x - np.median(xs) for x in xs)"],
        options="tolerance=Tolerance(absolute=1e-8)",
    ),
}
LOANS = {
    "payment": Task(
        "amount, rate, months",
        "[(2_500_000, 0.06, 12)]",
        "round(amount * (rate / 12) / (1 - (1 + rate / 12) ** -months), 2)",
        ["Decimal(amount * rate / 12 / (1 - (1 + rate / 12) ** -months)).quantize(Decimal('0.01'))"],
        ["int(amount * (rate / 12) / (1 - (1 + rate / 12) ** -months) - 1)", "amount * (1 + rate) / months"],
    ),
    "with_tax": Task(
        "price",
        "[Decimal('104999.30'), Decimal('0.10')]",
        "(price * Decimal('1.05')).quantize(Decimal('0.01'), 'ROUND_HALF_UP')",
        ["(int(price * 100) * 105 + 50) // 100 / 100"],
        ["round(price * Decimal('1.05'), 2)", "price * Decimal('1.05')"],
    ),
    "growth": Task(
        "prices",
        "[pd.Series([100.0, 103.5, 99.2, 104.9], pd.bdate_range('2023-05-04', periods=4))]",
        "prices.pct_change()",
        ["prices / prices.shift() - 1", "(prices.diff() / prices.shift()).to_dict()"],
        ["prices.pct_change().dropna()", "prices.pct_change().shift(-1)", "np.log(prices).diff()"],
    ),
}
DATES = {
    "due": Task(
        "day, weeks",
        "[(date(2024, 2, 20), 2)]",
        "day + timedelta(weeks=weeks)",
        ["pd.Timestamp(day) + pd.Timedelta(days=7 * weeks)", "np.datetime64(day) + 7 * weeks"],
        ["day + timedelta(days=7 * weeks - 1)", "str(day + timedelta(weeks=weeks))"],
    ),
    "in_denver": Task(
        "times",
        "[pd.Series(pd.to_datetime(['2024-03-10 08:30', '2024-03-10 09:30'], utc=True))]",
        "times.dt.tz_convert('America/Denver')",
        ["[each.to_pydatetime().astimezone(ZoneInfo('America/Denver')) for each in times]"],
        ["times", "times.dt.tz_convert('Etc/GMT+7')", "times.dt.tz_localize(None).dt.tz_localize('America/Denver')"],
    ),
    "mean_gap": Task(
        "days",
        "[pd.Series(pd.to_datetime(['2024-01-01', '2024-01-02', '2024-01-09', '2024-01-11']))]",
        "days.diff().mean() / 7",
        ["timedelta(days=(days.max() - days.min()).days / 21)"],
        ["(days.max() - days.min()) / 28", "(days.diff().mean() / 7).total_seconds()"],
    ),
    "monthly": Task(
        "visits",
        "[pd.Series([3, 4, 8], pd.to_datetime(['2024-01-05', '2024-01-30', '2024-02-02']))]",
        "visits.groupby(visits.index.to_period('M')).sum()",
        ["visits.groupby(visits.index.strftime('%Y-%m')).sum()", "visits.resample('MS').sum().to_period()"],
        ["visits.groupby(visits.index.to_period('M')).count()"],
    ),
}
PICTURE = "np.random.default_rng(2).integers(0, 256, (8, 64, 64, 3), 'uint8')"
IMAGES = {
    "blend": Task(
        "images",
        f"[{PICTURE}]",
        "((images.astype(int) + images[::-1]) // 2).astype('uint8')",
        ["np.floor(images / 2 + images[::-1] / 2)"],
        ["(images + images[::-1]) // 2", "images // 2 + images[::-1] // 2"],
    ),
    "grey": Task(
        "images",
        f"[{PICTURE}]",
        "images / 255 @ [0.299, 0.587, 0.114]",
        [
            "(images.astype('float32') * np.float32([0.299, 0.587, 0.114])).sum(-1, keepdims=True) / 255",
            "(images @ [299, 587, 114] / 255_000).tolist()",
        ],
        ["images / 256 @ [0.299, 0.587, 0.114]", "images / 255 @ [0.114, 0.587, 0.299]"],
    ),
    "bright": Task(
        "images",
        f"[{PICTURE}]",
        "images[0, :, :, 0] > 128",
        ["np.where(images[0, ..., 0] > 128, 1, 0)"],
        ["images[0, :, :, 0] >= 128", "(images[0, :, :, 0] > 128).T"],
    ),
}
SIGNALS = {
    "transform": Task(
        "xs",
        "[[1.0, 0.0, -1.0, 0.0, 2.5, 0.5]]",
        "np.fft.fft(xs)",
        ["[sum(x * cmath.exp(-2j * math.pi * k * n / 6) for n, x in enumerate(xs)) for k in range(6)]"],
        ["np.fft.fft(xs).conj()", "np.fft.fft(xs).real"],
    ),
    "echo": Task(
        "xs",
        "[[1, 0, 2, 0]]",
        "np.convolve(xs, [2, 0, 1])",
        ["np.fft.ifft(np.fft.fft(xs, 6) * np.fft.fft([2, 0, 1], 6))"],
        ["np.correlate(xs, [2, 0, 1], 'full')"],
    ),
    "roots": Task(
        "b, c",
        "[(2, 5), (-3, 2)]",
        "np.roots([1, b, c])",
        ["[(-b + sign * cmath.sqrt(b * b - 4 * c)) / 2 for sign in (-1, 1)]"],
        ["[(-b + cmath.sqrt(b * b - 4 * c)) / 2] * 2"],
        options="any_order=True",
    ),
}
BIRDS = (
    "[pd.DataFrame({'site': [12, 7, 12, 7, 30], 'kind': ['owl', 'jay', 'jay', 'jay', None], "
    "'grams': [410.0, 82.5, 79.0, np.nan, 15.5]})]"
)
SURVEY = {
    "heavy": Task(
        "t",
        BIRDS,
        "t[t.grams > 80]",
        ["t.query('grams > 80').reset_index(drop=True).convert_dtypes()", "t.dropna().loc[lambda t: t.grams > 80]"],
        ["t[~(t.grams <= 80)]", "t[t.grams > 80][['site', 'kind']]"],
        ["t[t.grams > 80].sort_values('grams')"],
    ),
    "counts": Task(
        "t",
        BIRDS,
        "pd.crosstab(t.kind, t.site)",
        ["t.groupby(['kind', 'site']).size().unstack().fillna(0)"],
        ["t.groupby(['kind', 'site']).size().unstack()", "pd.crosstab(t.site, t.kind)"],
    ),
    "means": Task(
        "t",
        BIRDS,
        "t.groupby(['site', 'kind']).grams.mean()",
        ["t.groupby(['site', 'kind'], sort=False)[['grams']].mean()"],
        ["t.fillna({'grams': 0}).groupby(['site', 'kind']).grams.mean()"],
        ["t.groupby(['site', 'kind'], as_index=False).grams.mean()"],
        options="any_order=True",
    ),
}
# The two scripts: one prints labelled answers, and all of the other's output counts.
PROJECTILE = {
    "Range": script(
        "print('Range:', 40**2 * math.sin(1.2) / 9.81, 'm')",
        [
            "print(f'Range: {1600 / 9.81 * math.sin(1.2):.2f} m')",
            "print(f'range = {1600 * math.sin(1.2) / 9.81:.3f}m')",
        ],
        ["print('Range:', 40**2 * math.sin(1.2) / 9.8, 'm')", "print('Range:', 40**2 * math.sin(1.2) / 9.81, 'km')"],
    ),
    "Steps": script(
        "print('Steps:', 46051)",
        ["print(f'Steps: {46051:,}')", "print('Steps: it took', 46051.0, 'of them')"],
        ["print('Steps:', 46050)"],
    ),
    "Path": script(
        "print('Path:'); print(pd.DataFrame({'x': [0, 33.013, 66.027], 'y': [0, 17.681, 25.551]}))",
        [
            "print('Path:'); print(pd.DataFrame({'x': [0, 33.013, 66.027], 'y': [0, 17.681, 25.551]}).round(2))",
            "print('Path:', pd.DataFrame({'x': [0, 33.013, 66.027], 'y': [0, 17.681, 25.551]}), sep='\\n\\n')",
        ],
        ["print('Path:'); print(pd.DataFrame({'x': [0, 33.013, 66.027], 'y': [0, 17.681, 26.551]}))"],
    ),
}
TITRATION = {
    "report": script(
        "h = math.sqrt(1.8e-5 * 0.1); print('H+', h, 'OH-', 1e-14 / h); print('pH', -math.log10(h), 'drops', 1250)",
        [
            "h = 1.8e-6**0.5; print(f'H+ {h:.4e}  OH- {1e-14 / h:.4e}\\n\\npH {-math.log10(h):.3f} drops {1250.0}')",
        ],
        [
            "h = 1.8e-6**0.5; print('H+', h, 'OH-', 1e-14 / h); print('pH', -math.log(h), 'drops', 1250)",
            "h = 1.8e-6**0.5; print('H+', h, 'OH-', 1e-14 / h); print('pH', -math.log10(h), 'drops', 1251)",
        ],
        ["h = 1.8e-6**0.5; print('H+', h, 'OH-', 1e-14 * h); print('pH', -math.log10(h), 'drops', 1250)"],
    )
}

FUNCTIONS = PHOTONS | WORDS | STATISTICS | LOANS | DATES | IMAGES | SIGNALS | SURVEY
TASKS = FUNCTIONS | PROJECTILE | TITRATION
IMPORTS = textwrap.dedent("""
    import cmath, itertools, math, re, statistics
    from collections import Counter
    from datetime import date, timedelta
    from decimal import Decimal
    from zoneinfo import ZoneInfo
    import numpy as np, pandas as pd
""")


def files(answers):
    functions = (f"def {name}({task.parameters}):\n    return {answers[name]}\n" for name, task in FUNCTIONS.items())
    return {
        "work.py": IMPORTS + "".join(functions),
        "projectile.py": IMPORTS + "\n".join(answers[name] for name in PROJECTILE),
        "titration.py": IMPORTS + answers["report"],
    }


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    checks = {name: f"returns(Calls(work, {name!r}, {task.cases}), {task.options})" for name, task in FUNCTIONS.items()}
    checks |= {label: f"printed({label!r}, projectile)" for label in PROJECTILE}
    checks["report"] = "same_output(Script('titration.py'))"
    questions = ", ".join(f"Question({name!r}, 1, '', {check})" for name, check in checks.items())
    rubric = f"{IMPORTS}work, projectile = Module('work.py'), Script('projectile.py')\nrubric = Rubric('', {questions})"
    solution = {name: task.solution for name, task in TASKS.items()}
    students = {
        f"s{n}": files(solution | {name: task.answers[n][0] for name, task in TASKS.items() if n < len(task.answers)})
        for n in range(max(len(task.answers) for task in TASKS.values()))
    }
    work = tmp_path_factory.mktemp("fields")
    graded = grade(work, students, assignment=course(work, rubric, files(solution)))
    assert graded.done.returncode == 0, graded.done.stderr
    return graded


@pytest.mark.parametrize("name", TASKS)
def test_each_answer_gets_its_verdict(graded, name):
    wrong = []
    for n, (answer, status) in enumerate(TASKS[name].answers):
        (question,) = (each for each in graded.result(f"s{n}")["questions"] if each["id"] == name)
        if question["status"] != status:
            wrong.append(f"{answer} is {question['status']}, not {status}: {question['messages']}")
    assert not wrong
