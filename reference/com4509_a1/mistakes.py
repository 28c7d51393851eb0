"""Wrong and right changes to the reference, which `grader verify` proves that the rubric tells apart."""

from grader import Mistake, Variant

SPLIT = "training, testing = air_quality.iloc[first], air_quality.iloc[second]"
PENALTY = "n * alpha / 2 * np.identity(width)"
SCALED_TEST = "(held_imputed - centres) / deviations"
ERRORS = "errors = [mse(X_check, y_check, closed_form(X_fit, y_fit, alpha)) for alpha in alphas]"

# The search of Q8 takes longer than all the rest, and says nothing about a mistake before it.
variants = [
    Mistake(
        "another-seed", ("= 20417", "= 42"), costs="Q3", until="Q7", hint="The seed is what makes your split your own."
    ),
    Mistake(
        "sets-drawn-apart",
        ("air_quality.iloc[second]", "air_quality.sample(frac=0.3)"),
        costs="Q3",
        until="Q7",
        hint="Two separate samples share rows, and the test error then flatters the model.",
    ),
    Mistake(
        "gaps-not-shown",
        ("print(gaps.isna().sum())", ""),
        ('print(len(labelled), "rows and", len(features), "features are left")', ""),
        costs="Q4",
        until="Q7",
        hint="Print or plot the count for each column: it is what justifies dropping a feature.",
    ),
    Mistake(
        "mean-of-the-marks",
        ("labelled[features].mean()", "labelled[features].fillna(-200).mean()"),
        costs="Q4",
        until="Q7",
        hint="Turn -200 into NaN first: pandas' `mean` then passes over it.",
    ),
    Mistake(
        "sparse-feature-kept",
        ("<= 0.2]", "<= 20]"),
        costs="Q4",
        until="Q7",
        hint="NMHC(GT) is missing from nine rows in ten. Check that you compare a fraction with 0.2.",
    ),
    Mistake(
        "divided-by-the-variance",
        ("imputed.std()", "imputed.var()"),
        costs="Q5",
        until="Q7",
        hint="After normalising, each feature's standard deviation should be 1.",
    ),
    Mistake(
        "scalar-for-the-identity",
        (PENALTY, "n * alpha / 2"),
        costs="Q6",
        until="Q7",
        hint="numpy adds a number to every entry of a matrix, and not just to its diagonal.",
    ),
    Mistake(
        "penalty-doubled",
        ("n * alpha / 2", "n * alpha"),
        costs="Q6",
        until="Q7",
        hint="Differentiating the squared errors gives a 2 that the penalty's ½ does not cancel.",
    ),
    Mistake(
        "highest-error-chosen",
        ("np.argmin(errors)", "np.argmax(errors)"),
        costs="Q6",
        until="Q7",
        hint="`np.argmin` gives the position of the lowest error: index the α values with it.",
    ),
    Mistake(
        "refit-on-a-part",
        ("closed_form(X, y, best_alpha)", "closed_form(X_fit, y_fit, best_alpha)"),
        costs="Q7",
        until="Q7",
        hint="Once α is chosen, the validation rows are training data again.",
    ),
    Mistake(
        "test-rows-filled-by-themselves",
        ("held[features].fillna(means)", "held[features].fillna(held[features].mean())"),
        costs="Q7",
        until="Q7",
        hint="A deployed model meets rows one at a time, so it has only the means that you saved.",
    ),
    Mistake(
        "test-rows-scaled-by-themselves",
        (SCALED_TEST, "(held_imputed - held_imputed.mean()) / held_imputed.std()"),
        costs="Q7",
        until="Q7",
        hint="The weights were learnt on the training data's scale. Reuse its means and deviations.",
    ),
    Mistake(
        "signed-histogram",
        ("abs(y_test - X_test @ w_closed)", "y_test - X_test @ w_closed"),
        costs="Q7",
        until="Q7",
        hint="Apply `np.abs` to the errors before you plot them.",
    ),
    Mistake(
        "tuned-on-test-rows",
        ("mse(X_check, y_check, minibatch", "mse(X_test, y_test, minibatch"),
        costs="Q8",
        hint="The test rows may be used once: for the final MSE.",
    ),
    Mistake(
        "descent-on-a-part",
        ("minibatch_descent(X, y, *chosen)", "minibatch_descent(X_fit, y_fit, *chosen)"),
        costs="Q8",
        hint="As in question 7, the last fit uses the validation rows too.",
    ),
    Mistake(
        "gradient-halved",
        ("2 / B * X[batch]", "1 / B * X[batch]"),
        costs="Q8",
        hint="Use the gradient of question 2, with B in the place of n.",
    ),
    Variant(
        "pandas-sample",
        (
            SPLIT,
            "training = air_quality.sample(frac=0.7, random_state=CARD_DIGITS)\n"
            "testing = air_quality.drop(training.index)",
        ),
    ),
    Variant(
        "legacy-generator-and-6549-rows",
        ("np.random.default_rng(CARD_DIGITS).permutation", "np.random.RandomState(CARD_DIGITS).permutation"),
        ("round(0.7 * count)", "int(0.7 * count)"),
    ),
    Variant("population-deviation", ("imputed.std()", "imputed.std(ddof=0)")),
    Variant(
        "target-standardised",
        ("def closed_form(", "y_mean, y_std = y.mean(), y.std()\ny = (y - y_mean) / y_std\n\n\ndef closed_form("),
        ("held[TARGET].to_numpy()", "(held[TARGET].to_numpy() - y_mean) / y_std"),
    ),
    Variant(
        "mask-without-reseeding",
        ("fit, check = split(len(X))", "fit = np.random.permutation(len(X)) < 0.7 * len(X)\ncheck = ~fit"),
    ),
    Variant(
        "errors-kept-in-records",
        (
            ERRORS,
            "records = [{'alpha': a, 'mse': mse(X_check, y_check, closed_form(X_fit, y_fit, a))} for a in alphas]",
        ),
        ("np.argmin(errors)", "np.argmin([r['mse'] for r in records])"),
        ("min(errors)", "min(r['mse'] for r in records)"),
    ),
    Variant(
        "downloads-with-pods",
        (
            "air_quality = pd.read_excel",
            "import pods, zipfile\npods.util.download_url('https://example.org/AirQualityUCI.zip')\n"
            "zipfile.ZipFile('AirQualityUCI.zip').extractall()\nair_quality = pd.read_excel",
        ),
    ),
]

sample_class = {
    "01-right": [],
    "02-right-another-way": ["pandas-sample", "population-deviation", "downloads-with-pods"],
    "03-scalar-penalty": ["scalar-for-the-identity"],
    "04-marks-in-the-means": ["mean-of-the-marks", "another-seed"],
    "05-test-rows": ["test-rows-scaled-by-themselves", "signed-histogram"],
    "06-descent": ["tuned-on-test-rows", "gradient-halved"],
}
