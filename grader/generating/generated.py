"""What a rubric writes to ask for generated cases."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.execution import Calls


class Generated:
    """Hidden cases that `grader golden` makes from the public ones, or draws from a Hypothesis `strategy`.

    `where` takes the function's arguments, and says whether they lie within the task. A case that many otherwise
    right students fail is left to a person, unless `hold` is False.

        hidden_cases = {"median": Generated(), "pairs": Generated(where=lambda items: len(items) % 2 == 0)}
    """

    def __init__(self, strategy: Any = None, where: Callable[..., object] | None = None, *, hold: bool = True) -> None:
        strategies = sys.modules.get("hypothesis.strategies")  # Whoever has a strategy has imported it.
        if strategy is not None and not (strategies and isinstance(strategy, strategies.SearchStrategy)):
            raise TypeError(
                "Generated takes one Hypothesis strategy, such as st.tuples(st.integers(), st.text()). "
                "A condition on the arguments is written where=..."
            )
        if where is not None and not callable(where):
            raise TypeError("`where` is a function of the arguments, such as lambda items: len(items) > 0")
        self.strategy = strategy
        self.where = where
        self.hold = hold
        caller = sys._getframe(1)
        self.file = Path(caller.f_code.co_filename)
        self.line = caller.f_lineno


@dataclass(frozen=True)
class Recipe:
    """One function's examples, how to make more cases like them, and the file in which those are kept."""

    examples: Calls
    generated: Generated
    path: Path

    def __post_init__(self) -> None:
        has_plain_examples = not any(self.examples.statements) and not self.examples.all_data
        if self.generated.strategy is None and not has_plain_examples:
            raise ValueError(
                f"cases cannot be made from the examples of {self.examples.name}, which use Code or Data. "
                "Give Generated a strategy for the arguments, or write the hidden cases"
            )

    @property
    def place(self) -> str:
        return f"{self.generated.file}:{self.generated.line}"

    @property
    def listing(self) -> Path:
        """The file in which the instructor reads the cases."""
        return self.path.with_name(f"{self.path.stem}.txt")
