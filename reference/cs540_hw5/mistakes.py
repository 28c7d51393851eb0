"""Wrong and right changes to the reference, which `grader verify` proves that the rubric tells apart."""

from grader import Alternative, Mistake, Variant

READ = 'record = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, dtype=np.int64)'
PLOT, SAVE = "plt.plot(years, days)", 'plt.savefig("plot.jpg")'
SIGN = '"<" if slope < 0 else ">" if slope > 0 else "="'
BETA = "beta = pseudo_inverse @ Y"

variants = [
    Mistake(
        "record-runs-to-2021",
        ("2020,76\n", "2020,76\n2021,85\n"),
        costs="Q1",
        hint="The record ends with the winter of 2020-21. The next one is the one that you predict.",
    ),
    Mistake(
        "one-of-two-freezes",
        ("2001,21\n", "2001,10\n"),
        costs="Q1",
        hint="Where a winter has two lines in the table, take the one number given: it covers both freezes.",
    ),
    Mistake(
        "file-name-in-the-code",
        ("sys.argv[1]", '"hw5.csv"'),
        costs="Q2 Q3a Q3b Q3c Q3d Q3e Q3f Q4 Q5a Q6a",
        hint="Your program always reads `hw5.csv`. It must read the file named by its first argument, `sys.argv[1]`.",
    ),
    Mistake(
        "always-the-example",
        ("sys.argv[1]", '"toy.csv"'),
        costs="Q2 Q3a Q3b Q3c Q3d Q3e Q3f Q4 Q5a Q6a",
        hint="Your program always uses the numbers of `toy.csv`. It must read the file named by `sys.argv[1]`.",
    ),
    Mistake(
        "first-row-skipped",
        ("skiprows=1", "skiprows=2"),
        costs="Q2 Q3a Q3b",
        hint="The first row of data is lost. Skip the header once: `DictReader` and pandas already do.",
    ),
    Mistake(
        "plot-under-another-name",
        (SAVE, 'plt.savefig("plot.png")'),
        costs="Q2",
        hint="The file must be named exactly `plot.jpg`; matplotlib takes the format from the name.",
    ),
    Mistake(
        "plot-shown-not-saved",
        (SAVE, "plt.show()"),
        costs="Q2 banned",
        hint='Replace `plt.show()` with `plt.savefig("plot.jpg")`.',
    ),
    Mistake(
        "no-axis-labels",
        ('    plt.xlabel("Year")\n    plt.ylabel("Days of ice")\n', ""),
        costs="Q2",
        hint="Call `plt.xlabel` and `plt.ylabel` before `plt.savefig`.",
    ),
    Mistake(
        "limits-of-the-example",
        (PLOT, f"{PLOT}\n    plt.ylim(95, 160)"),
        costs="Q2",
        hint="Limits that suit `toy.csv` cut other records off. Let matplotlib choose them.",
    ),
    Mistake(
        "days-plotted-as-text",
        (PLOT, "plt.plot(years, days.astype(str))"),
        costs="Q2",
        hint="The `csv` module gives you text. Apply `int` to the days as you read them.",
    ),
    Mistake(
        "columns-of-X-swapped",
        ("[np.ones_like(years), years]", "[years, np.ones_like(years)]"),
        ("intercept, slope = beta", "slope, intercept = beta"),
        costs="Q3a",
        hint="Each row of X is a 1 and then the year.",
    ),
    Mistake(
        "years-counted-from-zero",
        ("np.ones_like(years), years]", "np.ones_like(years), years - years[0]]"),
        costs="Q3a",
        hint="The second column of X is the year itself, not its position in the file.",
    ),
    Mistake(
        "product-averaged",
        ("Z = X.T @ X", "Z = X.T @ X / len(X)"),
        costs="Q3c",
        hint="XᵀX is the plain product. The 1/n of the mean squared error cancels when its gradient is set to 0.",
    ),
    Mistake(
        "reciprocal-for-inverse",
        ("np.linalg.inv(Z)", "1 / Z"),
        costs="Q3d",
        hint="`1 / Z` and `Z ** -1` invert each entry. The matrix inverse is `np.linalg.inv(Z)`.",
    ),
    Mistake(
        "pseudo-inverse-transposed",
        ('"Q3e:", pseudo_inverse,', '"Q3e:", X @ inverse,'),
        costs="Q3e",
        hint="This is X(XᵀX)⁻¹. The pseudo-inverse is (XᵀX)⁻¹Xᵀ, with two rows and a column for each winter.",
    ),
    Mistake(
        "slope-before-intercept",
        ('"Q3f:", beta,', '"Q3f:", beta[::-1],'),
        costs="Q3f",
        hint="β is the intercept β₀ and then the slope β₁, in the order of the columns of X.",
    ),
    Mistake(
        "predicts-the-next-year",
        ("slope * 2021", "slope * (years[-1] + 1)"),
        costs="Q4",
        hint="This is the prediction for the year after the file's last. Predict for 2021, whatever the file holds.",
    ),
    Mistake(
        "prediction-clipped",
        ("intercept + slope * 2021", "max(0, intercept + slope * 2021)"),
        costs="Q4",
        hint="Print what the line gives, even if it is a negative number of days.",
    ),
    Mistake(
        "predicts-2022",
        ("slope * 2021", "slope * 2022"),
        costs="Q4",
        hint="This is the prediction for 2022. A winter goes by the year in which it starts, so 2021-22 is 2021.",
    ),
    Mistake(
        "prediction-in-whole-days",
        ("intercept + slope * 2021", "round(intercept + slope * 2021)"),
        costs="Q4",
        hint="Print the prediction as it is, without rounding it to whole days.",
    ),
    Mistake(
        "sign-typed-in",
        (SIGN, '"<"'),
        costs="Q5a",
        hint="Choose the symbol with an `if` on β₁: another lake may gain ice.",
    ),
    Mistake(
        "sign-of-the-intercept",
        (SIGN, '"<" if intercept < 0 else ">"'),
        costs="Q5a",
        hint="The symbol does not follow the slope. Choose it by β₁, which is `beta[1]`: not by β₀, and not by hand.",
    ),
    Mistake(
        "slope-cut-to-a-whole-number",
        (SIGN, SIGN.replace("slope", "int(slope)")),
        costs="Q5a",
        hint="A slope between −1 and 1 still has a sign. Compare β₁ with 0 without rounding it.",
    ),
    Mistake(
        "year-made-positive",
        ("-intercept / slope", "abs(intercept / slope)"),
        costs="Q6a",
        hint="x* is −β₀/β₁. Taking a size in place of the minus sign works only when the line falls.",
    ),
    Mistake(
        "minus-dropped",
        ("-intercept / slope", "intercept / slope"),
        costs="Q6a",
        hint="Moving β₀ to the other side of 0 = β₀ + β₁x changes its sign.",
    ),
    Mistake(
        "year-rounded",
        ("-intercept / slope", "round(-intercept / slope)"),
        costs="Q6a",
        hint="x* is a real number. Do not round it to a whole year.",
    ),
    Mistake(
        "debugging-output",
        ("    Y = days\n", '    Y = days\n    print("rows:", len(Y))\n'),
        costs="output",
        hint="Before you hand in, run the program once more and delete each print that is not an answer.",
    ),
    Mistake(
        "answer-in-a-sentence",
        ('"Q4:", ', '"Q4: the line predicts", '),
        costs="output",
        hint="Only Q5b and Q6b are answered in words. After each other label, print the value and nothing else.",
    ),
    Mistake(
        "no-main-guard",
        ('if __name__ == "__main__":\n    main()', "main()"),
        costs="main-guard",
        hint="With the guard, another program can import your functions without running the homework.",
    ),
    Mistake(
        "fit-by-polyfit",
        (BETA, "beta = np.polyfit(years, days, 1)[::-1]"),
        costs="banned",
        hint="β is the pseudo-inverse from Q3e times Y.",
    ),
    Variant("floats", ("dtype=np.int64", "dtype=float")),
    Variant(
        "pandas",
        ("import numpy as np\n", "import numpy as np\nimport pandas as pd\n"),
        (READ, "frame = pd.read_csv(sys.argv[1])"),
        ("years, days = record.T", 'years, days = frame["year"], frame["days"]'),
        (PLOT, 'frame.plot(x="year", y="days")'),
    ),
    Variant("column-vectors", ("Y = days", "Y = days[:, None]")),
    Variant("python-lists", ('"Q3a:", X,', '"Q3a:", X.tolist(),'), ('"Q3f:", beta,', '"Q3f:", list(beta),')),
    Variant("pinv", ("inverse @ X.T", "np.linalg.pinv(X)")),
    # XᵀX is so ill-conditioned that this moves the sixth digit.
    Alternative("pinv-of-the-product", ("np.linalg.inv(Z)", "np.linalg.pinv(Z)")),
    Variant("solve", (BETA, "beta = np.linalg.solve(Z, X.T @ Y)")),
    Variant(
        "rounded-for-display",
        (READ, f"np.set_printoptions(precision=5, suppress=True)\n    {READ}"),
        ("intercept + slope * 2021", 'f"{intercept + slope * 2021:.2f}"'),
        ("-intercept / slope", "round(-intercept / slope, 1)"),
    ),
    Variant("loose-labels", ('"Q3c:"', '"q3(c) :"'), ('"Q4:"', '"Question 4:\\n"'), ('"Q5a:"', '"Q5A"')),
    Variant("years-as-text", (PLOT, "plt.plot(years.astype(str), days)")),
    Variant("scatter-then-close", (PLOT, "plt.scatter(years, days)"), (SAVE, f"{SAVE}\n    plt.close()")),
    Variant("spreadsheet-header", ("year,days\n", "\ufeffYear,Ice days\n")),
    Variant("renamed-by-a-browser", rename={"hw5.py": "hw5 (1).py"}),
]

sample_class = {
    "01-right": [],
    "02-right-with-pandas": ["pandas", "spreadsheet-header"],
    "03-right-but-rounded": ["rounded-for-display", "floats"],
    "04-right-and-renamed": ["renamed-by-a-browser", "loose-labels", "pinv"],
    "05-wrong-year": ["predicts-2022"],
    "06-three-slips": ["predicts-2022", "plot-under-another-name", "debugging-output"],
    "07-wrong-inverse": ["reciprocal-for-inverse"],
    "08-sign-typed-in": ["sign-typed-in", "record-runs-to-2021"],
    "09-text-axis": ["days-plotted-as-text", "no-main-guard"],
    "10-shows-the-plot": ["plot-shown-not-saved", "python-lists"],
    "11-library-fit": ["fit-by-polyfit", "year-rounded"],
    "12-fixed-file-name": ["file-name-in-the-code"],
}
