"""Retrace a student's pipeline from their own split: at each step, find the way whose values the notebook holds."""

import threading
from functools import cached_property

from grader import Observation, Search

from .air_quality import air_quality
from .final_model import Tested, find_final_model
from .preparation import Prepared, find_preparation
from .split import Split, find_split
from .tuning import Tuned, find_tuning, is_best_only_by_validation
from .ways import Array
from .workbook import Inputs, csv_tables, table_of


class Pipeline:
    """The steps of one notebook, supposing that it read this table. A step is None if it, or one before, is unknown."""

    def __init__(self, seen: Observation, table: Array) -> None:
        self.seen = seen
        self.table = table
        self.search = Search(seen, until="Q7")

    @cached_property
    def split(self) -> Split | None:
        return find_split(self.search, self.table)

    @cached_property
    def prepared(self) -> Prepared | None:
        if not self.split:
            return None
        return find_preparation(self.search, self.table, self.split)

    @cached_property
    def tuned(self) -> Tuned | None:
        if not (self.split and self.prepared and self.prepared.scaling):
            return None
        return find_tuning(self.search, self.split, self.prepared, table_rows=len(self.table))

    @cached_property
    def tested(self) -> Tested | None:
        if not (self.prepared and self.tuned):
            return None
        return find_final_model(self.search, self.prepared, self.tuned)

    @property
    def misread_best_alpha(self) -> bool:
        """Whether Q6 gives as its best α another than the lowest error's, and Q7 goes on with that."""
        if not (self.tuned and self.tested) or self.tested.alpha == self.tuned.alpha:
            return False
        shows_used = self.search.shows(self.tested.alpha, "Q6", digits=1)
        return shows_used and not self.search.shows(self.tuned.alpha, "Q6", digits=1)

    @property
    def shows_a_validated_alpha(self) -> bool:
        """Whether Q6 gives the best α, Q7 uses it, and only the validation errors lead to it."""
        if not (self.prepared and self.tuned and self.tested) or self.tested.alpha != self.tuned.alpha:
            return False
        is_shown = self.search.shows(self.tuned.alpha, "Q6", digits=2)
        return is_shown and is_best_only_by_validation(self.prepared, self.tuned)

    @property
    def summary(self) -> str:
        """What was retraced, for a person who must judge the rest."""
        if not self.split:
            return "No split was found, so no later step could be recomputed."
        found = [f"a split into {len(self.split.training):,} and {len(self.split.test):,} rows"]
        if self.prepared:
            rows, columns = self.prepared.filled.shape
            state = "filled and scaled" if self.prepared.scaling else "filled"
            found.append(f"{rows:,} training rows of {columns} features, {state}")
        if self.tuned:
            found.append(
                f"a second split that fits {len(self.tuned.fitted):,} rows, on which the best α is "
                f"{self.tuned.alpha:.4g} with a validation MSE of {self.tuned.errors.min():.6g}"
            )
        if self.tested:
            found.append(f"a test MSE of {((self.tested.y - self.tested.X @ self.tested.w) ** 2).mean():.6g}")
        return f"Retraced: {'; '.join(found)}."

    @property
    def progress(self) -> tuple[bool, bool, bool]:
        """How well the table explains the notebook: its filled rows are found, its split is, and uses every row."""
        uses_every_row = self.split is not None and self.split.total == len(self.table)
        return self.prepared is not None, self.split is not None, uses_every_row


_latest = threading.local()


def retraced(seen: Observation, inputs: Inputs) -> Pipeline:
    """Return the pipeline on the workbook, or on the .csv if that explains the notebook better.

    One student's checks run one after another on one thread, so each thread keeps its latest for them to share.
    """
    pipeline: Pipeline | None = getattr(_latest, "pipeline", None)
    if pipeline is None or pipeline.seen is not seen:
        pipeline = Pipeline(seen, table_of(inputs[air_quality.member]))
        if not pipeline.prepared:
            on_csv = [Pipeline(seen, table) for table in csv_tables(inputs[air_quality.name])]
            pipeline = max([pipeline, *on_csv], key=lambda each: each.progress)
        _latest.pipeline = pipeline
    return pipeline
