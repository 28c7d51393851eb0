"""Hidden inputs, and the checks that decide the marks."""

import numpy as np

from grader import any_of, charged_once, returns

from .plots import best_order, spaghetti
from .provided import makeData, polyDesignMatrix
from .public import fit_column, fit_flat, fit_series, leave_one_out, notebook, own_work, predict_column, predict_flat
from .shared_code import in_shared_helper
from .splits import Size, errors_follow_from_split
from .studies import all_errors, seven_models

data = makeData(myseed=623, quantity=12)
X, y = polyDesignMatrix(data["x"], 3), data["y"]
betas = np.array([2.0, -0.5, 0.25, 1.5])

coefficients = any_of(
    returns(fit_flat, fit_flat.on([(X, y.to_numpy())])),
    returns(fit_column, fit_column.on([(X, y.to_numpy()[:, None])])),
    returns(fit_series, fit_series.on([(X, y)])),
)
predictions = any_of(
    returns(predict_flat, predict_flat.on([(X, betas)])),
    returns(predict_column, predict_column.on([(X, betas[:, None])])),
)

hidden_leave_one_out = leave_one_out.on([(data, 1), (data, 4)])
step5 = returns(leave_one_out, hidden_leave_one_out)
step8 = errors_follow_from_split("VALSETerr", shown=Size(rows=13, folds=1), hidden=Size(rows=10, folds=1))
step9 = errors_follow_from_split("KFOLDerr", shown=Size(rows=13, folds=5), hidden=Size(rows=7, folds=7))

# A mistake in a helper that these three steps share costs only the first of them.
step8_once = charged_once(step8, earlier=step5, name="Step5", same_mistake=in_shared_helper("VALSETerr", "LOOCVerr"))
step9_once = charged_once(
    charged_once(step9, earlier=step8, name="Step8", same_mistake=in_shared_helper("KFOLDerr", "VALSETerr")),
    earlier=step5,
    name="Step5",
    same_mistake=in_shared_helper("KFOLDerr", "LOOCVerr"),
)

checks = {
    "Step4": [coefficients, predictions],
    "Step5": step5.after("Step4"),
    "Step6": seven_models.after("Step4", "Step5"),
    "Step7": best_order.after("Step4", "Step5", "Step6"),
    "Step8": step8_once.after("Step4"),
    "Step9": step9_once.after("Step4"),
    "Step10": all_errors.after("Step4", "Step8", "Step9"),
    "Step11": spaghetti.after("Step4", "Step8", "Step9", "Step10"),
    "banned": own_work(notebook, leave_one_out, hidden_leave_one_out),
}
