"""The questions, and the checks that give nothing away."""

from pathlib import Path

import numpy as np

from grader import (
    CURVE_FITTERS,
    Calls,
    Check,
    Notebook,
    Question,
    Rubric,
    Rule,
    Run,
    all_of,
    any_of,
    banned,
    completes,
    manual,
    numbered_section,
    returns,
)

from .provided import makeData, polyDesignMatrix
from .steps import returns_errors, shows_scatter, shows_sizes

notebook = Notebook(
    "hw3.ipynb",
    {f"Step{number}": numbered_section(number, last=13) for number in range(2, 14)},
    provided=Path(__file__).with_name("provided.py").read_text("utf-8"),
    track=["LOOCVerr", "VALSETerr", "KFOLDerr"],
)

example = makeData(myseed=5, quantity=9)
X, y = polyDesignMatrix(example["x"], 2), example["y"]
betas = np.array([0.5, 1.0, -2.0])

# The handout does not say in which form a vector is passed, so any one of them will do.
fit_flat = Calls(notebook, "getOLScoefficients", [(X, y.to_numpy())], name="fit-0")
fit_column = Calls(notebook, "getOLScoefficients", [(X, y.to_numpy()[:, None])], name="fit-1")
fit_series = Calls(notebook, "getOLScoefficients", [(X, y)], name="fit-2")
predict_flat = Calls(notebook, "getOLSpredictions", [(X, betas)], name="predict-0")
predict_column = Calls(notebook, "getOLSpredictions", [(X, betas[:, None])], name="predict-1")

leave_one_out = Calls(notebook, "LOOCVerr", [(example, 2)])
validation_set = Calls(notebook, "VALSETerr", [(example, 1, 1)])
four_folds = Calls(notebook, "KFOLDerr", [(example, 1, 4, 1)])


def own_work(*runs: Run) -> Check:
    """Ban libraries. Their fits may draw a trend line or check a result, but not do the work of the five functions."""
    return all_of(
        banned("sklearn.model_selection sklearn.cross_validation", *runs, why="Write the cross-validation yourself."),
        banned(
            ["sklearn.linear_model", "statsmodels", *CURVE_FITTERS],
            *runs,
            inside=["getOLScoefficients", "getOLSpredictions", "LOOCVerr", "VALSETerr", "KFOLDerr"],
            why="Solve for the coefficients yourself.",
        ),
    )


rubric = Rubric(
    "CSCE 623 HW3: Cross-validation",
    Question("Step2", 5, "The size of the data", shows_sizes(notebook)),
    Question("Step3", 8, "A plot and a hypothesis", shows_scatter(notebook), manual("Step3", notebook)),
    Question(
        "Step4",
        10,
        "Least squares",
        any_of(returns(fit_flat), returns(fit_column), returns(fit_series)),
        any_of(returns(predict_flat), returns(predict_column)),
    ),
    Question("Step5", 12, "Leave-one-out", returns(leave_one_out)),
    Question("Step6", 5, "Seven models", completes("Step6", notebook)),
    Question("Step7", 12, "The best order", completes("Step7", notebook), manual("Step7", notebook).worth(3)),
    Question("Step8", 10, "A validation set", returns_errors(validation_set, count=1)),
    Question("Step9", 12, "k folds", returns_errors(four_folds, count=4)),
    Question("Step10", 8, "210 errors", completes("Step10", notebook)),
    Question("Step11", 10, "Spaghetti plots", completes("Step11", notebook)),
    Question("Step12", 4, "The most reliable method", manual("Step12", notebook)),
    Question("Step13", 4, "The order that it chooses", manual("Step13", notebook, code=True)),
    Rule("banned", 20, "No library fitting or cross-validation", own_work(notebook)),
)
