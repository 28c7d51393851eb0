"""The CS464 reference against scikit-learn, and against plain, slow forms of its own methods."""

import importlib
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from classroom import ROOT
from sklearn import linear_model, metrics, model_selection, preprocessing, svm

ASSIGNMENT = ROOT / "reference" / "cs464_hw2"


@pytest.fixture(scope="module")
def own():
    names = ("regression", "logistic", "margins", "tables")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MPLBACKEND", "agg")
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.syspath_prepend(ASSIGNMENT)
        patch.syspath_prepend(ASSIGNMENT / "solution")
        yield SimpleNamespace(**{name: importlib.import_module(name) for name in names})
    sys.modules["regression"].plt.close("all")
    for name in names:
        del sys.modules[name]


def fitted(X, mpg):
    model = linear_model.LinearRegression(tol=1e-12).fit(X[:300], mpg[:300])
    errors = [metrics.mean_squared_error(mpg[rows], model.predict(X[rows])) for rows in (slice(300), slice(300, None))]
    return [model.intercept_, *model.coef_], errors


def test_linear_regression(own):
    cars = own.tables.cars(5)
    beta, *errors = own.regression.q1_3_regression(cars)
    wanted_beta, wanted_errors = fitted(cars[:, :6], cars[:, 6])
    np.testing.assert_allclose([*beta, *errors], [*wanted_beta, *wanted_errors], rtol=1e-6)


def test_polynomials(own):
    cars = own.tables.cars(6)

    def errors(columns, degrees):
        scaled = preprocessing.scale(cars[:, columns])
        designs = (np.hstack([scaled**power for power in range(p + 1)]) for p in degrees)
        return np.transpose([fitted(X, cars[:, 6])[1] for X in designs])

    np.testing.assert_allclose(own.regression.q1_7_polynomials(cars), errors([2], range(6)), rtol=1e-6)
    np.testing.assert_allclose(own.regression.q1_8_with_year(cars), errors([2, 5], range(1, 4)), rtol=1e-6)


def test_ascent_reaches_the_maximum_likelihood(own):
    X, y = own.tables.people(1, 80, [1, 0, -0.5])
    model = linear_model.LogisticRegression(C=1e12, tol=1e-10).fit(X, y)
    np.testing.assert_allclose(own.logistic.q2_1_train(X, y, 2000, 1), [*model.intercept_, *model.coef_[0]], atol=1e-5)
    counts = own.logistic.q2_1_evaluate(X, y, X[:30], y[:30], 2000, 1)
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(y[:30], model.predict(X[:30])))


def validated(X, y, folds, iterations=25, rate=0.3):
    """The mean accuracy and the negated log-loss, by ascent on the weights themselves."""
    rows, found = np.column_stack([np.ones(len(X)), X]), []
    for fold in folds:
        known, labels, w = np.delete(rows, fold, 0), np.delete(y, fold), np.zeros(rows.shape[1])
        for _ in range(iterations):
            w += rate * known.T @ (labels - 1 / (1 + np.exp(-known @ w))) / len(labels)
        p = 1 / (1 + np.exp(-rows[fold] @ w))
        found.append([np.mean((p > 0.5) == y[fold]), np.mean(np.log(np.where(y[fold], p, 1 - p)))])
    return tuple(np.mean(found, axis=0).round(10))


def test_the_grid_in_dual_form_with_more_features_than_rows(own):
    X, y = own.tables.people(2, 33, [0.3] * 60)
    folds, counts, rates = own.logistic.q2_1_folds(y, 5), [1, 40], [0.01, 0.3, 2]
    wanted = [[validated(X, y, folds, count, rate)[0] for rate in rates] for count in counts]
    np.testing.assert_allclose(own.logistic.q2_1_tune(X, y, folds, counts, rates), wanted)


@pytest.mark.parametrize("seed", range(3))
def test_selection_is_exact_on_small_data(own, seed):
    X, y = own.tables.people(seed, 60, [1, 0, -0.8, 0, 0.6, 0, 0.3, 0])
    folds, every = own.logistic.q2_1_folds(y, 5), set(range(8))

    def score(columns):
        return validated(X[:, sorted(columns)], y, folds) if columns else (0, 0)

    chosen = set()
    while score(best := max((chosen | {j} for j in every - chosen), key=score))[0] > score(chosen)[0]:
        chosen = best
    kept = every
    while score(best := max((kept - {j} for j in kept), key=score))[0] >= score(kept)[0]:
        kept = best
    assert set(own.logistic.q2_2_forward(X, y, folds, 25, 0.3)) == chosen
    assert set(own.logistic.q2_2_backward(X, y, folds, 25, 0.3)) == kept != every


def test_the_shortcut_keeps_the_telling_features(own):
    X, y = own.tables.people(3, 80, [2] + [0] * 298 + [-2])
    kept = own.logistic.q2_2_backward(X, y, own.logistic.q2_1_folds(y, 5), 20, 0.3)
    assert {0, 299} <= set(kept)
    assert len(kept) <= 50


@pytest.mark.parametrize("decimals", [1, 9], ids=["ties", "no ties"])
def test_curves(own, decimals):
    X, y = own.tables.people(4, 40, [1.5])
    p = own.logistic.sigmoid(X[:, 0]).round(decimals)
    false_rates, recalls, precisions = own.logistic.q2_3_curves(p, y)
    np.testing.assert_allclose([false_rates[::-1], recalls[::-1]], metrics.roc_curve(y, p, drop_intermediate=False)[:2])
    np.testing.assert_allclose([precisions, recalls], metrics.precision_recall_curve(y, p)[:2])


@pytest.mark.parametrize("C", [0.1, 1, 2.4, 2.5, 100])
def test_three_points(own, C):
    alphas, w, b, slacks = own.margins.three_points(C)
    model = svm.SVC(kernel="linear", C=C, tol=1e-9).fit(own.margins.THREE_POINTS, own.margins.THREE_LABELS)
    wanted = [*abs(model.dual_coef_[0]), *model.coef_[0], *model.intercept_]
    np.testing.assert_allclose([*alphas, *w, b], wanted, atol=1e-5)
    assert (slacks.max() < 1e-9) == (C >= 2.5)


@pytest.mark.parametrize(
    ("function", "model", "setting"),
    [("q3_3_linear_svm", svm.LinearSVC(), "C"), ("q3_4_rbf_svm", svm.SVC(C=1e8), "gamma")],
)
def test_hand_made_folds_tune_as_a_grid_search_does(own, function, model, setting):
    patients, values = own.tables.patients(7), [0.001, 0.03, 1]
    X, ill = patients[:, 1:-1], patients[:, -1] == 4
    folds = own.logistic.q2_1_folds(ill[:500], 5)
    pairs = [(np.setdiff1d(range(500), fold), fold) for fold in folds]
    search = model_selection.GridSearchCV(model, {setting: values}, cv=pairs).fit(X[:500], ill[:500])
    accuracies, best, counts = getattr(own.margins, function)(patients, folds, values)
    np.testing.assert_allclose(accuracies, search.cv_results_["mean_test_score"])
    assert best == search.best_params_[setting]
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(ill[500:], search.predict(X[500:])))
