"""Turn the entries of `hidden_cases` into runs: the cases that are written out, and those that are generated."""

from pathlib import Path
from typing import Any

from grader.execution import Calls
from grader.generating import Generated, Recipe
from grader.generating.case_file import read_cases
from grader.intake import FileAmbiguous, FileMissing, Submission

GENERATED = "generated"
"""The folder, among an assignment's fixtures, of its generated cases."""


class HiddenCases:
    """Reads one assignment's entries, and gathers the `recipes` of those that ask for generated cases."""

    def __init__(self, fixtures: Path, solution: Submission, with_generated: bool) -> None:
        self.recipes: list[Recipe] = []
        self._folder = fixtures / GENERATED
        self._solution = solution
        self._with_generated = with_generated

    def runs_for(self, examples: Calls, cases: Any) -> list[Calls]:
        """Return the runs for a `Generated`, or for a list of cases in which one may be a `Generated`."""
        if cases is Generated:
            raise TypeError("write Generated(), with its brackets")
        if isinstance(cases, Generated):
            cases = [cases]
        generated = [each for each in cases if isinstance(each, Generated)] if isinstance(cases, list) else []
        if not generated:
            return [_written(examples, cases)]
        if len(generated) > 1:
            raise ValueError("a function takes one Generated. Join strategies with |")
        written = [each for each in cases if not isinstance(each, Generated)]
        runs = [_written(examples, written)] if written else []
        recipe = Recipe(examples, generated[0], self._folder / f"{examples.name}.json")
        self.recipes.append(recipe)
        if not self._with_generated:
            return runs
        try:
            stored = read_cases(recipe, self._solution)
        except (FileMissing, FileAmbiguous):  # The solution lacks its file, which validation reports.
            return runs
        return [examples.with_generated(stored.cases, may_be_held=recipe.generated.hold), *runs]


def _written(examples: Calls, cases: Any) -> Calls:
    hidden = examples.on(cases)
    hidden.further_time_outs = examples.further_time_outs
    return hidden
