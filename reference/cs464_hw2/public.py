"""The questions, and the checks that give nothing away."""

from grader import Check, Question, Report, Rubric, Rule, check, each_call, manual, returns

from . import examples, outlines
from .bans import own_work
from .tables import datasets
from .work import if_written

# The calls of these are recorded in every run: they tell which ranks were taken, and which SVMs were fitted.
RECORDED = [
    "numpy.linalg.matrix_rank",
    "sklearn.svm.SVC.fit",
    "sklearn.svm.SVC.predict",
    "sklearn.svm.SVC.decision_function",
    "sklearn.svm.LinearSVC.fit",
    "sklearn.svm.LinearSVC.predict",
    "sklearn.svm.LinearSVC.decision_function",
]

pdf = Report("*.pdf")


def comment(id: str, points: float) -> Check:
    """Ask a person to mark a short comment. Some put it in their code or its output, so it needs no report."""
    return manual(id, pdf, required=False).worth(points)


rubric = Rubric(
    "CS464 HW2: Regression, logistic regression and SVMs",
    Question("Q1.1", 3, "The closed form", manual("Q1.1", pdf)),
    Question(
        "Q1.2",
        4,
        "The rank",
        if_written(returns(examples.read)),
        if_written(returns(examples.rank)),
        comment("Q1.2", 1),
    ),
    Question("Q1.3", 6, "Linear regression", if_written(outlines.off_by_two)),
    Question("Q1.4", 2, "What the coefficients mean", manual("Q1.4", pdf)),
    Question("Q1.5", 2, "MPG against horsepower", if_written(outlines.scatter), comment("Q1.5", 1)),
    Question("Q1.6", 3, "Ranks of powers", if_written(returns(examples.ranks)), comment("Q1.6", 1)),
    Question("Q1.7", 5, "Polynomials", if_written(returns(examples.polynomials))),
    Question("Q1.8", 5, "Adding the model year", if_written(returns(examples.with_year)), comment("Q1.8", 1)),
    Question(
        "Q2.1",
        15,
        "Logistic regression",
        if_written(outlines.split_sizes),
        if_written(each_call(examples.dealing, parts=None)(outlines.partition)),
        if_written(outlines.separates),
        if_written(returns(examples.tune)),
        if_written(returns(examples.evaluate)),
        comment("Q2.1", 2),
    ),
    Question(
        "Q2.2",
        15,
        "Feature selection",
        if_written(each_call(examples.forward)(outlines.keeps_the_telling_column)),
        if_written(each_call(examples.backward)(outlines.keeps_the_telling_column)),
        comment("Q2.2", 3),
    ),
    Question(
        "Q2.3",
        10,
        "ROC and precision-recall curves",
        if_written(check(examples.curves)(outlines.curves)),
        comment("Q2.3", 4),
    ),
    Question("Q3.1", 8, "Three points", manual("Q3.1", pdf)),
    Question("Q3.2", 2, "An infinite C", manual("Q3.2", pdf)),
    Question(
        "Q3.3",
        10,
        "A linear SVM",
        if_written(each_call(examples.linear_svm, parts=3)(outlines.svm_outline), watch=RECORDED),
        comment("Q3.3", 2),
    ),
    Question(
        "Q3.4",
        10,
        "An RBF SVM",
        if_written(each_call(examples.rbf_svm, parts=3)(outlines.svm_outline), watch=RECORDED),
        comment("Q3.4", 1),
    ),
    Rule("banned", 20, "Your own models, curves and folds", own_work(*examples.every)),
    Rule("readme", 5, "A README", Check(outlines.has_readme)),
    data=datasets,
    archive="CS464_HW2_{Firstname}_{Lastname}.zip",
)
