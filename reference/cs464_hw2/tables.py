"""The four data files: seeded stand-ins with their columns and scales, and smaller tables of the same kinds."""

import io

import numpy as np

from grader import Dataset

# The columns of the cars.
HORSEPOWER, WEIGHT, ACCELERATION, YEAR, MPG = 2, 3, 4, 5, 6
TRAINING_CARS, TRAINING_PATIENTS = 300, 500
BENIGN, MALIGNANT = 2, 4
CARS, PATIENTS = "carbig.csv", "UCI_Breast_Cancer.csv"


def cars(seed: int, rows: int = 392) -> np.ndarray:
    """Make cars in order of model year, as in the real file, so that the test cars are those of the last years."""
    normal = np.random.RandomState(seed).normal  # Its stream is the same in every numpy.
    year = np.interp(np.arange(rows), [0, TRAINING_CARS, rows - 1], [70, 80, 82.99]).astype(int)
    size = np.clip(normal(size=rows) - (year - 76) / 10, -2, 2.2)
    cylinders = np.array([4, 6, 8])[np.digitize(size + normal(0, 0.3, rows), [0.05, 0.65])]
    displacement, horsepower, weight = (
        (median * np.exp(spread * (size + normal(0, 0.3, rows)))).round()
        for median, spread in ((170, 0.45), (98, 0.32), (2860, 0.26))
    )
    acceleration = (15.5 - 1.6 * size + normal(0, 2, rows)).round(1)
    mpg = (22.2 * np.exp(0.03 * (year - 76) - 0.25 * size + normal(0, 0.1, rows))).round(1)
    return np.column_stack([cylinders, displacement, horsepower, weight, acceleration, year, mpg])


def people(seed: int, rows: int, shifts: list[float]) -> tuple[np.ndarray, np.ndarray]:
    """Make features of unit spread, whose means differ by `shifts` between the classes, and labels."""
    generator = np.random.RandomState(seed)
    y = generator.permutation(np.arange(rows) < 0.56 * rows).astype(int)
    return (generator.normal(size=(rows, len(shifts))) + np.outer(y - 0.5, shifts)).round(3), y


def patients(seed: int, rows: int = 683, largest_id: int = 1_400_000) -> np.ndarray:
    """Make rows of an ID, nine features and a label. Equal rows have equal labels, or no hard margin would exist."""
    generator = np.random.RandomState(seed)
    ill = generator.uniform(size=(rows, 1)) < 0.35
    means = np.where(ill, [7.2, 6.6, 6.6, 5.6, 5.3, 7.6, 6, 5.9, 2.6], [3, 1, 1.1, 1, 2.1, 1, 2, 1, 0.8])
    noise = 0.7 * generator.normal(size=(rows, 1)) + 0.7 * generator.normal(size=(rows, 9))
    features = np.clip((means + np.where(ill, 2.8, 1.1) * noise).round(), 1, 10)
    _, first_of_group, group = np.unique(features, axis=0, return_index=True, return_inverse=True)
    labels = np.where(ill[first_of_group[group.ravel()]], MALIGNANT, BENIGN)
    return np.column_stack([generator.randint(1, largest_id, rows), features, labels])


def as_csv(table: np.ndarray) -> bytes:
    text = io.BytesIO()
    np.savetxt(text, table, fmt="%.10g", delimiter=",")
    return text.getvalue()


def from_csv(data: bytes) -> np.ndarray:
    return np.loadtxt(io.BytesIO(data), delimiter=",", encoding="utf-8-sig")


def _labels() -> np.ndarray:
    return np.repeat([1, 0], [121, 95])


def _spectra() -> np.ndarray:
    """Make intensities of which most are near 0.04, a few are far higher, and a tenth differ with the disease."""
    generator = np.random.RandomState(464)
    level = 0.03 + np.exp(generator.normal(-4.3, 2, 4000)).clip(max=30)
    shift = generator.normal(size=4000)
    shift[generator.uniform(size=4000) >= 0.1] = 0
    noise = generator.normal(size=(216, 4000)) + generator.normal(0, 0.5, (216, 1))
    return np.asarray(level + (0.01 + 0.22 * level) * (noise + np.outer(_labels() - 0.5, shift))).round(5)


# No publisher serves these files as the course laid them out, so none has an address.
_OVARIAN = "Ovarian cancer: MathWorks' sample data, after Conrads et al., 2004. It comes with MATLAB."
datasets = [
    Dataset(
        CARS,
        lambda: as_csv(cars(464)),
        credit="Auto MPG: R. Quinlan, 1993, UCI Machine Learning Repository, doi:10.24432/C5859H, CC BY 4.0.",
    ),
    Dataset("ovariancancer.csv", lambda: as_csv(_spectra()), credit=_OVARIAN),
    Dataset("ovariancancer_labels.csv", lambda: as_csv(_labels()), credit=_OVARIAN),
    Dataset(
        PATIENTS,
        lambda: as_csv(patients(464)),
        credit="Breast Cancer Wisconsin (Original): W. H. Wolberg, UCI Machine Learning Repository, "
        "doi:10.24432/C5HP4Z, CC BY 4.0.",
    ),
]
