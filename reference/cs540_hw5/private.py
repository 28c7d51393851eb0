"""Hidden inputs, and the checks that decide the marks."""

import random
from pathlib import Path

import numpy as np

from grader import Data, Script, banned, figure, printed, table

from .public import in_days, in_years, shortcuts, toy, why


def ice_record(slope: float, seed: int) -> str:
    """Make up winters in consecutive years. A flat trend would be unfair: rounding gives its slope a sign."""
    noise = random.Random(seed).random
    rows = (f"{1931 + n},{round(88 + slope * n + 30 * (noise() - 0.5))}\n" for n in range(47))
    return "year,days\n" + "".join(rows)


def sign_of_slope(Q3f: np.ndarray) -> str:
    """Return the answer to Q5a that follows from these coefficients."""
    if Q3f[1] < 0:
        return "<"
    if Q3f[1] > 0:
        return ">"
    return "="


# A program sees its input's name, so the names tell it nothing.
mendota = Script("hw5.py", Data("lake1.csv", Path(__file__).parent / "solution/hw5.csv"), hidden=True, name="mendota")
# It rises, yet starts above where it ends and has a positive intercept: only the slope gives its sign.
rising = Script("hw5.py", Data("lake2.csv", ice_record(slope=0.03, seed=764)), hidden=True, name="rising")
runs = toy, mendota, rising

checks = {
    "Q1": table("hw5.csv", columns=["year", "days"]),
    "Q2": figure(*runs, saved_as="plot.jpg", axis_labels=True),
    "Q3a": printed("Q3a", *runs),
    "Q3b": printed("Q3b", *runs),
    "Q3c": printed("Q3c", *runs, follows=lambda Q3a: Q3a.T @ Q3a),
    "Q3d": printed("Q3d", *runs, follows=lambda Q3c: np.linalg.inv(Q3c)),
    "Q3e": printed("Q3e", *runs, follows=lambda Q3d, Q3a: Q3d @ Q3a.T),
    "Q3f": printed("Q3f", *runs, follows=lambda Q3e, Q3b: Q3e @ Q3b),
    "Q4": printed("Q4", *runs, follows=lambda Q3f: Q3f[0] + Q3f[1] * 2021, tolerance=in_days),
    "Q5a": printed("Q5a", *runs, follows=sign_of_slope),
    # A rising line reached zero in the past, so "never" is a fair thing to say of it.
    "Q6a": printed("Q6a", *runs, follows=lambda Q3f: -Q3f[0] / Q3f[1], tolerance=in_years, moot=[rising]),
    "banned": banned(shortcuts, *runs, why=why),
}
