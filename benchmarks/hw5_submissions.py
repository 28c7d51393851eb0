"""Generate HW5 submissions that differ as a class's do: in reading, plotting, algebra, printing and mistakes."""

import random

# Two in five real submissions use pandas.
READERS = [
    ("import pandas as pd", "table = pd.read_csv(path)\n    return table['year'].to_numpy(), table['days'].to_numpy()"),
    ("import pandas", "table = pandas.read_csv(path)\n    return list(table.year), list(table.days)"),
    (
        "import csv",
        "with open(path) as file:\n        rows = list(csv.DictReader(file))\n"
        "    return [int(row['year']) for row in rows], [int(row['days']) for row in rows]",
    ),
    ("", "table = np.genfromtxt(path, delimiter=',', skip_header=1)\n    return table[:, 0], table[:, 1]"),
    (
        "",
        "rows = [line.split(',') for line in open(path).read().split()[1:]]\n"
        "    return [int(a) for a, _ in rows], [float(b) for _, b in rows]",
    ),
]
# How the curve is drawn and labelled, with the weight of each way.
CURVES = {
    "plt.plot(x, y{style})\nplt.xlabel({x!r})\nplt.ylabel({y!r})": 6,
    "plt.figure({size})\nplt.plot(x, y{style})\nplt.xlabel({x!r})\nplt.ylabel({y!r})": 6,
    "fig, ax = plt.subplots({size})\nax.plot(x, y{style})\nax.set_xlabel({x!r})\nax.set_ylabel({y!r})": 4,
    "fig, ax = plt.subplots({size})\nax.plot(x, y{style})\nax.set(xlabel={x!r}, ylabel={y!r})": 2,
    "plt.plot([str(int(v)) for v in x], y{style})\nplt.xlabel({x!r})\nplt.ylabel({y!r})": 2,
}
FRAME_CURVE = "import pandas\npandas.DataFrame({{{x!r}: x, 'ice': y}}).plot(x={x!r}, y='ice')\nplt.ylabel({y!r})"
SIZES = ["", "figsize=(8, 5)", "figsize=(10, 6)", "figsize=(12, 4)"]
STYLES = ["", "", ", 'b-'", ", marker='o'", ", color='teal', linewidth=2"]
# What is added to a plot, with the share of students who add it.
EXTRAS = [
    (0.5, ["plt.title('Ice on Lake Mendota')", "plt.title('Frozen days by year', fontsize=14)"]),
    (0.25, ["plt.grid()", "plt.grid(True)", "plt.grid(True, linestyle='--', alpha=0.5)"]),
    (0.2, ["plt.legend(['ice'])", "plt.legend(['Frozen days'], loc='upper right')"]),
    (0.1, ["plt.xticks(rotation=45)", "plt.locator_params(axis='y', integer=True)"]),
    (0.25, ["plt.tight_layout()"]),
]
SAVING = ["", "", "", "", "", "", "", ", dpi=150", ", bbox_inches='tight'", ", format='jpg'"]
DESIGNS = ["np.array([[1, v] for v in x])", "np.c_[np.ones(len(x)), x]", "np.vstack([np.ones(len(x), int), x]).T"]
PRODUCTS = ["{} @ {}", "np.dot({}, {})", "np.matmul({}, {})"]

# A change, and the questions that it costs.
MISTAKES = [
    ("* 2021", "* 2022", "Q4"),
    ("* 2021", "* 2020", "Q4"),
    ("plot.jpg", "ice.png", "Q2"),
    ("'<' if b[1] < 0 else '>'", "'<'", "Q5a"),
    ("-b[0] / b[1]", "b[0] / b[1]", "Q6a"),
    ("    draw(x, y)\n", "    draw(x, y)\n    print(len(x), 'rows')\n", "output"),
    ("np.linalg.inv(Z)", "1 / Z", "Q3d"),
    ("if __name__ == '__main__':\n    main()", "main()", "main-guard"),
    ("-b[0] / b[1]", "-b[0] / b[2]", "Q6a"),  # It crashes.
]

TEMPLATE = """import sys
{imports}
import numpy as np
import matplotlib.pyplot as plt


def {read}(path):
    {reader}


def draw(x, y):
    {plot}
    plt.savefig('plot.jpg'{saving})


def main():
    x, y = {read}(sys.argv[1])
    draw(x, y)
    X, Y = {design}, np.array(y)
    Z = {z}
    I = np.linalg.inv(Z)
    PI = {pi}
    b = {beta}
    for label, value in zip('abcdef', (X, Y, Z, I, PI, b)):
        print('Q3' + label + ':')
        print(value)
    print('Q4: ' + str(b[0] + b[1] * 2021))
    print('Q5a:', '<' if b[1] < 0 else '>')
    print('Q5b: The lake loses about {days} days of ice in a century.')
    print('Q6a: ' + str(-b[0] / b[1]))
    print('Q6b: I doubt it, as a trend need not last {years} years.')


if __name__ == '__main__':
    main()
"""


def submission(generator: random.Random) -> tuple[str, set[str]]:
    """A script, and the questions that it must lose. About two in five have a mistake."""
    choose = generator.choice
    imports, reader = choose(READERS)
    script = TEMPLATE.format(
        imports=imports,
        reader=reader,
        read=choose(["read", "load", "parse", "get_data"]),
        plot=_plot(generator, uses_pandas="pandas" in imports),
        saving=choose(SAVING),
        design=choose(DESIGNS),
        z=choose(PRODUCTS).format("X.T", "X"),
        pi=choose(PRODUCTS).format("I", "X.T"),
        beta=choose(PRODUCTS).format("PI", "Y"),
        days=generator.randint(15, 25),
        years=generator.randint(300, 500),
    )
    if generator.random() < 0.4:
        old, new, costs = choose(MISTAKES)
        return script.replace(old, new), set(costs.split())
    return script, set()


def _plot(generator: random.Random, uses_pandas: bool) -> str:
    """Return the lines that make the plot. One in five of those who use pandas plots with it."""
    choose = generator.choice
    (curve,) = generator.choices(list(CURVES), list(CURVES.values()))
    if uses_pandas and generator.random() < 0.2:
        curve = FRAME_CURVE
    x, y = choose(["Year", "year", "Winter"]), choose(["Frozen days", "Days", "Ice days"])
    lines = curve.format(x=x, y=y, size=choose(SIZES), style=choose(STYLES)).splitlines()
    lines += [choose(ways) for share, ways in EXTRAS if generator.random() < share]
    return "\n    ".join(lines)
