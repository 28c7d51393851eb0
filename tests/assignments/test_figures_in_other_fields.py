"""Small assignments with figures of every kind: right answers in other styles and libraries, and near misses."""

import functools

import pytest
from small_assignments import Small, gets, right

HEAD = "import numpy as np, matplotlib.pyplot as plt\n"
PD, SNS = "import pandas as pd; ", "import pandas as pd, seaborn as sns; "


def rubric(*names, options=""):
    """One question for each figure, which is saved under the question's name."""
    questions = [f'Question("{name}", 1, "", figure(run, saved_as="{name}.png"{options}))' for name in names]
    return f'run = Script("plots.py")\nrubric = Rubric("Plots", {", ".join(questions)})'


def script(data, **figures):
    drawn = (f"plt.figure()\n{code}\nplt.savefig('{name}.png'); plt.close('all')\n" for name, code in figures.items())
    return {"plots.py": f"{HEAD}{data}\n{''.join(drawn)}"}


MOTION = "plt.plot(t, x(t), label='position'); plt.plot(t, v(t), label='velocity')"
PHASE = "plt.plot(x(t), v(t))"
ENERGY = "plt.semilogy(t, np.exp(-0.6 * t))"
OSCILLATOR = Small(
    "oscillator",
    rubric("motion", "phase", "energy"),
    script(
        "t = np.linspace(0, 10, 400)\n"
        "x = lambda t: np.exp(-0.3 * t) * np.cos(2 * t)\n"
        "v = lambda t: -0.3 * x(t) - 2 * np.exp(-0.3 * t) * np.sin(2 * t)",
        motion=MOTION,
        phase=PHASE,
        energy=ENERGY,
    ),
    {
        "fewer-samples": right(("400", "150")),
        "stepped-time": right(("np.linspace(0, 10, 400)", "np.arange(0, 10, 0.01)")),
        "frame": right((MOTION, PD + "pd.DataFrame({'position': x(t), 'velocity': v(t)}, t).plot()")),
        "two-panels": right((MOTION, "_, (a, b) = plt.subplots(2); a.plot(t, x(t)); b.plot(t, v(t), 'r--')")),
        "twin-axes": right((MOTION, "plt.plot(t, x(t)); plt.twinx().plot(t, v(t))")),
        "guides": right((MOTION, f"{MOTION}; plt.axhline(0); plt.axvspan(2, 3); plt.plot(t, np.exp(-0.3 * t), ':')")),
        "dark": right((HEAD, f"{HEAD}plt.style.use('dark_background')\n"), (PHASE, "plt.plot(x(t), v(t), 'w')")),
        "no-velocity": gets("motion=fail", (MOTION, "plt.plot(t, x(t))"), says="lacks the curve `velocity`"),
        "legend-swapped": gets(
            "motion=fail", ("'position'", "'_'"), ("'velocity'", "'position'"), ("'_'", "'velocity'"), says="labelled"
        ),
        "other-damping": gets(
            "motion=fail phase=fail", ("400", "300"), ("x = lambda t: np.exp(-0.3 ", "x = lambda t: np.exp(-0.32 ")
        ),
        "half-the-time": gets(
            "motion=fail phase=fail energy=fail", ("0, 10, 400", "0, 5, 400"), says="from 0 to 5; expected 0 to 10"
        ),
        "jagged": gets("motion=fail phase=fail", ("400", "12"), says="At x = .* `position`"),
        "white": gets("phase=fail", (PHASE, "plt.plot(x(t), v(t), color='#fffffe')"), says="colour of the background"),
        "flattened": gets("motion=fail", (MOTION, f"{MOTION}; plt.ylim(-1000, 1000)"), says="flattened"),
        "cropped": gets("motion=partial", (MOTION, f"{MOTION}; plt.xlim(0, 4)"), says="hide a part"),
        "phase-swapped": gets("phase=fail", (PHASE, "plt.plot(v(t), x(t))"), says="wrong way round"),
        "linear-energy": gets("energy=review", ("plt.semilogy", "plt.plot"), says="logarithmic"),
    },
)

FIT = "plt.errorbar(load, length, error, fmt='o', capsize=3); plt.plot(load, a * load + b)"
SPRING = Small(
    "spring",
    rubric("fit", options=", axis_labels=True"),
    script(
        "load = np.array([1, 2, 3, 4, 5, 6.5]); length = np.array([2.1, 3.9, 6.2, 7.8, 10.1, 13.2])\n"
        "error = 0.2 + length / 20; a, b = np.polyfit(load, length, 1)",
        fit=f"{FIT}\nplt.xlabel('Load (N)'); plt.ylabel('Length (cm)')",
    ),
    {
        "two-ends": right(("plt.plot(load, a * load + b)", "plt.plot([0, 7], [b, 7 * a + b])")),
        "fine-line": right(("plt.plot(load, a * load + b)", "g = np.linspace(1, 6.5); plt.plot(g, a * g + b)")),
        "scatter-and-stems": right(
            (
                "plt.errorbar(load, length, error, fmt='o', capsize=3)",
                "plt.scatter(load, length); plt.vlines(load, length - error, length + error)",
            )
        ),
        "regplot": right((FIT, SNS + "sns.regplot(x=load, y=length); plt.errorbar(load, length, error, fmt='none')")),
        "no-error-bars": gets("fit=fail", ("length, error, fmt", "length, fmt"), says="error bars"),
        "double-errors": gets("fit=fail", ("length, error, fmt", "length, 2 * error, fmt"), says="error bars"),
        "through-origin": gets("fit=fail", ("a * load + b)", "a * load)")),
        "dots-joined-not-fitted": gets("fit=fail", ("a * load + b)", "length)")),
        "outlier-dropped": gets(
            "fit=fail", ("errorbar(load, length, error", "errorbar(load[1:], length[1:], error[1:]")
        ),
        "one-label": gets("fit=partial", ("plt.ylabel('Length (cm)')", ""), says="y axis has no label"),
        "endless-line": right(("plt.plot(load, a * load + b)", "plt.axline((0, b), slope=a)")),
    },
)

BARS = "plt.bar(words, counts)"
GROUPS = "plt.bar(words, counts, label='poem'); plt.bar(words, prose, bottom=counts, label='prose')"
TABLE = "pd.DataFrame({'poem': counts, 'prose': prose}, words)"
PIE = "plt.pie(counts, labels=words)"
WORDS = Small(
    "words",
    rubric("bars", "stack", "pie"),
    script(
        "words = ['the', 'sea', 'and', 'old']; counts = [9, 4, 7, 2]; prose = [12, 1, 8, 3]",
        bars=BARS,
        stack=GROUPS,
        pie=PIE,
    ),
    {
        "sorted-and-lying": right((BARS, PD + "pd.Series(counts, words).sort_values().plot.barh()")),
        "seaborn": right((BARS, SNS + "sns.barplot(x=words, y=counts, hue=words)")),
        "countplot": right((BARS, SNS + "sns.countplot(y=np.repeat(words, counts))")),
        "ticks": right((BARS, "plt.bar(range(4), counts, 1); plt.xticks(range(4), [w.upper() for w in words])")),
        "lollipop": right((BARS, "plt.stem(words, counts)")),
        "frames": right((GROUPS, f"{PD}{TABLE}.plot.bar()"), (PIE, "pd.Series(counts, words)[::-1].plot.pie()")),
        "long-form": right(
            (GROUPS, f"{SNS}sns.barplot({TABLE}.reset_index().melt('index'), x='index', y='value', hue='variable')")
        ),
        "legend-pie": right((PIE, "plt.pie(counts, autopct='%d', shadow=True); plt.legend(words)")),
        "values-sorted-alone": gets("bars=fail", (BARS, "plt.bar(words, sorted(counts))"), says="value at `the` is 2"),
        "off-by-one": gets("bars=fail", (BARS, "plt.bar(words, [9, 4, 7, 3])"), says="`old` is 3; expected 2"),
        "one-word-short": gets("bars=fail", (BARS, "plt.bar(words[:3], counts[:3])")),
        "unnamed": gets("bars=fail", (BARS, "plt.bar(range(4), counts)"), says="their names"),
        "translated": gets("bars=review", (BARS, "plt.bar(['le', 'mer', 'et', 'vieux'], counts)")),
        "not-stacked": gets("stack=fail", ("bottom=counts, ", ""), says="on top of one another"),
        "regrouped": gets("stack=review", (GROUPS, f"{PD}{TABLE}.T.plot.bar()")),
        "pie-mislabelled": gets("pie=fail", ("labels=words", "labels=sorted(words)")),
        "other-pie": gets("pie=fail", ("pie(counts", "pie(prose"), says="slices"),
    },
)

HIST = "plt.hist(waits, bins=15)"
DENSITY = "plt.hist(waits, 20, density=True); plt.plot(grid, pdf(grid))"
DICE = SNS + "sns.histplot(rolls, discrete=True)"
SAMPLES = Small(
    "samples",
    rubric("waits", "density", "dice"),
    script(
        "rng = np.random.default_rng(5); waits = rng.normal(30, 6, 500); rolls = rng.integers(1, 7, (2, 300)).sum(0)\n"
        "grid = np.linspace(10, 50, 200); pdf = lambda w: np.exp(-((w - 30) / 6) ** 2 / 2) / 6 / (2 * np.pi) ** 0.5",
        waits=HIST,
        density=DENSITY,
        dice=DICE,
    ),
    {
        "own-edges": right((HIST, "plt.hist(waits, np.arange(0, 61, 2.5), rwidth=0.8, orientation='horizontal')")),
        "outline": right((HIST, "plt.hist(waits, 30, histtype='step', density=True)")),
        "pandas": right((HIST, PD + "pd.Series(waits).hist()"), (DICE, "pd.Series(rolls).value_counts().plot.bar()")),
        "seaborn": right((HIST, SNS + "sns.histplot(waits, kde=True, stat='percent', element='step')")),
        "stairs": right((HIST, "plt.stairs(*np.histogram(waits, 9))"), (DICE, "plt.hist(rolls, range(2, 14))")),
        "by-hand": right(
            (HIST, "n, e = np.histogram(waits, 12); plt.bar((e[1:] + e[:-1]) / 2, n, 2)"),
            (DICE, "plt.bar(*np.unique(rolls, return_counts=True))"),
        ),
        "curve-scaled-to-counts": right(
            (DENSITY, "_, e, _ = plt.hist(waits, 25); plt.plot(grid, pdf(grid) * 500 * (e[1] - e[0]))")
        ),
        "one-value-lost": gets("waits=fail", (HIST, "plt.hist(waits[1:], 20)"), says="counts 499"),
        "rounded-down": gets("waits=fail", (HIST, "plt.hist(waits.astype(int), 10)")),
        "another-sample": gets("waits=fail", (HIST, SNS + "sns.histplot(rng.normal(30, 6, 500), stat='density')")),
        "one-bin": gets("waits=fail", (HIST, "plt.hist(waits, 1)"), says="too few bins"),
        "cut-off": gets("waits=fail", (HIST, "plt.hist(waits, range=(25, 60))"), says="hold only"),
        "cumulative": gets("waits=fail", (HIST, "plt.hist(waits, 15, cumulative=True)")),
        "raw-values": gets("waits=fail", (HIST, "plt.plot(waits)"), says="no histogram"),
        "curve-not-scaled": gets("density=fail", (", density=True", "")),
        "dice-shifted": gets("dice=fail", ("histplot(rolls,", "histplot(rolls - 1,")),
        "few-dice": gets("dice=fail", (DICE, "plt.hist(rolls[:290], 11)")),
    },
)

BOXES = "plt.boxplot(list(groups.values())); plt.xticks([1, 2, 3], list(groups))"
SCATTER = "for name in groups: plt.scatter(height[name], groups[name], label=name)"
FRAME = "pd.DataFrame(groups).melt().assign(h=np.concatenate(list(height.values())))"
CROPS = Small(
    "crops",
    rubric("boxes", "scatter", "violins"),
    script(
        "rng = np.random.default_rng(8); names = 'oats', 'rye', 'wheat'\n"
        "groups = {n: rng.gamma(20 + 4 * i, 1, 30) for i, n in enumerate(names)}\n"
        "height = {n: rng.integers(80, 120, 30) for n in names}",
        boxes=BOXES,
        scatter=SCATTER,
        violins="plt.violinplot(list(groups.values()))",
    ),
    {
        "seaborn": right(
            (BOXES, f"{SNS}sns.boxplot({FRAME}, x='value', y='variable', order=names[::-1], whis=3)"),
            (SCATTER, f"sns.scatterplot({FRAME}, x='h', y='value', hue='variable')"),
        ),
        "pandas": right((BOXES, PD + "pd.DataFrame(groups).boxplot(notch=True)")),
        "one-colour": gets("scatter=review", (SCATTER, f"{PD}{FRAME}.plot.scatter('h', 'value')"), says="colours"),
        "point-by-point": right(
            (SCATTER, "for n, c in zip(names, 'rgb'):\n for p in zip(height[n], groups[n]): plt.plot(*p, c + '.')")
        ),
        "no-markers": gets(
            "scatter=fail", (SCATTER, "for n in names:\n for p in zip(height[n], groups[n]): plt.plot(*p)")
        ),
        "labels-reversed": gets("boxes=fail", ("list(groups))", "names[::-1])"), says="shows the values of"),
        "trimmed": gets(
            "boxes=fail", (BOXES, BOXES.replace("list(groups.values())", "[g[g < 28] for g in groups.values()]"))
        ),
        "means-as-bars": gets(
            "boxes=fail", (BOXES, "plt.bar(names, [g.mean() for g in groups.values()])"), says="no box plot"
        ),
        "violins-for-boxes": gets("boxes=review", ("plt.boxplot", "plt.violinplot")),
        "group-missing": gets("scatter=fail", ("for name in groups", "for name in names[:2]"), says="`wheat`"),
        "joined": gets("scatter=fail", ("plt.scatter(", "plt.plot("), says="out of order"),
        "no-violins": gets("violins=fail", ("plt.violinplot", "len"), says="empty"),
    },
    always="violins=review",
)

PHOTO = "plt.imshow(photo, cmap='gray')"
HEAT = "plt.imshow(table); plt.xticks(range(3), names); plt.yticks(range(3), names); plt.colorbar()"
FIELD = "plt.imshow(field, origin='lower', extent=(0, 4, 0, 3))"
IMAGES = Small(
    "images",
    rubric("photo", "heat", "field"),
    script(
        "rng = np.random.default_rng(2); r, c = np.mgrid[:150, :230]\n"
        "photo = ((r - 40) ** 2 + (c - 70) ** 2 < 900) * 0.6 + rng.random(r.shape) * 0.4\n"
        "names = ['mass', 'size', 'age']; table = np.corrcoef(rng.random((3, 9)))\n"
        "X, Y = np.meshgrid(np.linspace(0, 4, 20), np.linspace(0, 3, 15)); field = np.sin(X) * Y",
        photo=PHOTO,
        heat=HEAT,
        field=FIELD,
    ),
    {
        "bytes": right((PHOTO, "plt.imshow((photo * 255).astype('uint8')); plt.axis('off')")),
        "grey-as-rgb": right((PHOTO, "plt.imshow(np.dstack([photo] * 3))"), (FIELD, "plt.pcolormesh(X, Y, field)")),
        "beside-the-original": right((PHOTO, "_, (a, b) = plt.subplots(1, 2); a.imshow(r); b.matshow(photo)")),
        "flipped-twice": right((FIELD, "plt.imshow(field[::-1], extent=(0, 4, 0, 3))")),
        "seaborn-reordered": right(
            (HEAT, SNS + "sns.heatmap(pd.DataFrame(table, names, names).sort_index().sort_index(axis=1), annot=True)")
        ),
        "one-triangle": right(
            (HEAT, SNS + "sns.heatmap(pd.DataFrame(table, names, names), mask=np.triu(np.ones((3, 3)), 1))")
        ),
        "negative": gets("photo=fail", (PHOTO, "plt.imshow(1 - photo)")),
        "blurred": gets("photo=fail", (PHOTO, "plt.imshow((photo + np.roll(photo, 1, 0) + np.roll(photo, 1, 1)) / 3)")),
        "mirrored": gets("photo=fail", (PHOTO, "plt.imshow(photo[:, ::-1])"), says="mirrored"),
        "transposed": gets("photo=fail", (PHOTO, "plt.imshow(photo.T)"), says="transposed"),
        "all-black": gets("photo=fail", (PHOTO, "plt.imshow(photo, vmin=0, vmax=255)"), says="one colour"),
        "brightened": gets("photo=review", (PHOTO, "plt.imshow(photo + 3)"), says="another scale"),
        "absolute": gets("heat=fail", ("imshow(table)", "imshow(table ** 2)"), says="row `mass`, column `size`"),
        "mislabelled": gets("heat=fail", ("xticks(range(3), names)", "xticks(range(3), sorted(names))")),
        "origin-forgotten": gets("field=fail", ("origin='lower', ", ""), says="upside down"),
        "contours": gets("field=review", (FIELD, "plt.contourf(X, Y, field)"), says="cannot read contours"),
        "surface": gets("field=review", (FIELD, "plt.subplot(projection='3d').plot_surface(X, Y, field)"), says="3D"),
    },
)

MONTHS = "plt.plot(monthly.index, monthly.values)"
DAYS = "daily.plot(); daily.rolling(7).mean().plot()"
AREAS = "plt.stackplot(weekly.index, weekly.values, weekly.values[::-1])"
RAINFALL = Small(
    "rainfall",
    rubric("months", "days", "weeks"),
    script(
        f"{PD}daily = pd.Series(np.random.default_rng(4).gamma(2, 2, 182), pd.date_range('2024-01-01', periods=182))\n"
        "monthly = daily.groupby(daily.index.to_period('M')).sum().to_timestamp(); weekly = daily.resample('W').sum()",
        months=MONTHS,
        days=DAYS,
        weeks=AREAS,
    ),
    {
        "other-library": right(
            (MONTHS, "monthly.plot()"),
            (DAYS, "plt.plot(daily); plt.plot(daily.rolling(7).mean().dropna())"),
            (AREAS, "pd.DataFrame({'a': weekly.values[::-1], 'b': weekly}).plot.area()"),
        ),
        "month-ends": right((MONTHS, "plt.plot(monthly.shift(1, pd.offsets.MonthEnd()))")),
        "bars": right((MONTHS, "monthly.plot.bar()")),
        "dates-as-text": right((MONTHS, "plt.plot(monthly.index.strftime('%Y-%m'), monthly)")),
        "seaborn": right((DAYS, SNS + "sns.lineplot(daily); sns.lineplot(daily.rolling(7).mean())")),
        "a-month-late": gets("months=fail", (MONTHS, "monthly.shift(1, 'MS').plot()"), says="2024-02-01"),
        "a-day-late": gets("days=fail", ("daily.plot()", "daily.shift(1, 'D').plot()")),
        "centred-mean": gets("days=fail", ("rolling(7)", "rolling(7, center=True)")),
        "month-names": gets("months=review", (MONTHS, "plt.plot(monthly.index.strftime('%b'), monthly)")),
        "one-layer": gets("weeks=fail", (", weekly.values[::-1])", ")")),
    },
)

WAVE, COUNT, CELLS, SHARES = "plot(t, sin(t), t, cos(t))", "histogram(v, 5)", "imagesc(M)", "bar([3 1 4])"
SIGNALS = Small(
    "signals",
    """
    work = Module("signals.m")
    calls = {name: Calls(work, name, [()]) for name in ("waves", "counts", "cells", "shares")}
    rubric = Rubric("Signals", *(Question(name, 1, "", figure(run)) for name, run in calls.items()))
    """,
    {
        "signals.m": f"""
        function signals(), end
        function waves(), t = linspace(0, 6, 120); {WAVE}; end
        function counts(), v = sin(1:200) .^ 3; {COUNT}; end
        function cells(), M = magic(4); {CELLS}; end
        function shares(), {SHARES}; xticklabels({{'a', 'b', 'c'}}); end
        """
    },
    {
        "other-ways": right(
            ("120", "300"),
            (WAVE, "plot(t, cos(t)); hold on; plot(t, sin(t), 'r--'); yline(0)"),
            (COUNT, "histogram(v, -1:0.25:1)"),
            (CELLS, "heatmap(M)"),
            (f"{SHARES}; xticklabels({{'a', 'b', 'c'}})", "barh([4 3 1]); yticklabels({'c', 'a', 'b'})"),
        ),
        "near-misses": gets(
            "waves=fail counts=fail cells=fail shares=fail",
            (WAVE, "plot(t, sin(t)); plot(t, cos(t))"),
            (COUNT, "histogram(abs(v), 5)"),
            (CELLS, "imagesc(M')"),
            (SHARES, "bar([1 3 4])"),
        ),
        "surface": gets("cells=review", (CELLS, "surf(M)"), says="what `surf` draws"),
    },
)

ASSIGNMENTS = {each.name: each for each in (SIGNALS, OSCILLATOR, SPRING, WORDS, SAMPLES, CROPS, IMAGES, RAINFALL)}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return functools.cache(lambda name: ASSIGNMENTS[name].grade(tmp_path_factory.mktemp(name)))


@pytest.mark.parametrize(
    ("name", "student"), [(name, each) for name in ASSIGNMENTS for each in ASSIGNMENTS[name].students]
)
def test_each_figure_gets_its_verdict(graded, name, student):
    ASSIGNMENTS[name].assert_verdicts(graded(name), student)
