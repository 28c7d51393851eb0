"""Assignments with a pytest suite, each with a class that solves it in several styles, with mistakes and crashes."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

TEST_COUNT = 20
Edit = tuple[str, str, int]
"""A text, what takes its place, and the number of tests that then fail."""


@dataclass(frozen=True)
class SuiteClass:
    """One assignment. `work` puts a right solution together from one way for each of its `parts`."""

    module: str
    tests: str
    work: Callable[..., str]
    parts: Sequence[Sequence[str]]
    mistakes: Sequence[Edit]
    crashes: Sequence[Edit]

    @property
    def solution(self) -> str:
        return self.work(*(ways[0] for ways in self.parts))

    def student(self, number: int) -> tuple[str, int]:
        """Return one student's code and its score. About two in five make a mistake, and one in twenty crashes."""
        generator = random.Random(number)
        code = f"# Student {number}\n" + self.work(*map(generator.choice, self.parts))
        if number % 20 == 19:
            old, new, lost = generator.choice(self.crashes)
        elif number % 5 in (1, 3):
            old, new, lost = generator.choice(self.mistakes)
        else:
            return code, TEST_COUNT
        return code.replace(old, new), TEST_COUNT - lost
