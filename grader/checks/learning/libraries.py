"""Lists of the library functions that do a learning task for the student, ready for `banned`."""

CURVE_FITTERS = (
    "numpy.polyfit",
    "numpy.polynomial.polynomial.polyfit",
    "numpy.polynomial.Polynomial.fit",
    "scipy.stats.linregress",
    "scipy.optimize",
)
"""The usual functions of numpy and scipy that fit a line or a curve. Solvers of linear equations are not among them."""

MODEL_LIBRARIES = (
    "sklearn.linear_model",
    "sklearn.feature_selection",
    "sklearn.ensemble",
    "sklearn.tree",
    "sklearn.neighbors",
    "sklearn.naive_bayes",
    "sklearn.neural_network",
    "sklearn.discriminant_analysis",
    "sklearn.kernel_ridge",
    "sklearn.svm",
    "statsmodels",
    "mlxtend.feature_selection",
    "torch.nn",
    "torch.optim",
    "tensorflow",
    "keras",
    "xgboost",
    "lightgbm",
)
"""Packages of ready-made classifiers, regressors and feature selectors. Metrics and scalers are not among them."""

CROSS_VALIDATORS = (
    "sklearn.model_selection.KFold",
    "sklearn.model_selection.StratifiedKFold",
    "sklearn.model_selection.RepeatedKFold",
    "sklearn.model_selection.RepeatedStratifiedKFold",
    "sklearn.model_selection.GroupKFold",
    "sklearn.model_selection.LeaveOneOut",
    "sklearn.model_selection.LeavePOut",
    "sklearn.model_selection.ShuffleSplit",
    "sklearn.model_selection.StratifiedShuffleSplit",
    "sklearn.model_selection.PredefinedSplit",
    "sklearn.model_selection.cross_val_score",
    "sklearn.model_selection.cross_val_predict",
    "sklearn.model_selection.cross_validate",
    "sklearn.model_selection.validation_curve",
    "sklearn.model_selection.GridSearchCV",
    "sklearn.model_selection.RandomizedSearchCV",
    "sklearn.model_selection.HalvingGridSearchCV",
    "sklearn.model_selection.HalvingRandomSearchCV",
    "sklearn.cross_validation",
    "sklearn.grid_search",
)
"""What scikit-learn has for folds and searches over them. `train_test_split` is not among them."""
