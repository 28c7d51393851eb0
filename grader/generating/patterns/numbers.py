"""Numbers of the examples' sign and magnitude."""

import math
from collections.abc import Sequence

from .pattern import Choice, Draw, Learner, Pattern, Sample, is_number

_LABELS = {-1, 0, 1, 2}
_LEAST_RANGE = 10
_FAR_FROM_ZERO = 100
_LEAST_STEPS = 32
_NARROW_STEPS = 4


def learn_number(learner: Learner, samples: Sequence[Sample], is_argument: bool) -> Pattern:
    """Learn from numbers of one type. A few small ones that recur are labels, and so are kept as they are."""
    values = [each.value for each in samples]
    different = set(values)
    never_varies = len(different) == 1 and len(values) >= (2 if is_argument else 3)
    are_labels = not is_argument and different <= _LABELS and len(values) >= max(4, 2 * len(different))
    if never_varies or are_labels:
        return Choice(values)
    return Number(values, sorted(filter(is_number, learner.constants)), is_argument)


class Number(Pattern):
    """A number on a grid. The grid's step is a power of two, so that sums are exact and no tie hangs on rounding."""

    def __init__(self, values: Sequence[float], constants: Sequence[float], is_argument: bool) -> None:
        self._type = type(values[0])
        self._is_whole = all(value == int(value) for value in values)
        least, largest = min(values), max(map(abs, values))
        is_share = not self._is_whole and largest <= 1
        self._high = 1 if is_share else _upper_bound(largest, constants)
        self._step = 1 if self._is_whole else _step(self._high, len(values))
        self._low: float = 0
        if least < 0:
            self._low = -self._high
        elif least >= max(_FAR_FROM_ZERO, largest / 2):  # Years, say.
            self._low = math.ceil(least / 2)
        elif least > 0 and self._type is float:
            self._low = self._step
        if is_share and largest < 1:
            self._high -= self._step
            self._low = max(self._low, -self._high)
        if max(values) < 0:
            self._high = -self._step
        landmarks = [*constants, *values] if is_argument or self._is_whole else list(constants)
        near = {each + shift for each in landmarks for shift in (-self._step, 0, self._step)}
        self._landmarks = sorted(filter(self._fits, {*near, self._low, self._high, 0}))
        self._divisors = [int(each) for each in constants if self._is_whole and each >= 2 and each == int(each)]
        """The reference may treat the multiples of these apart."""
        self._share_of_landmarks = 0.6 if is_argument else 0.4

    def _fits(self, value: object) -> bool:
        if not isinstance(value, int | float) or not is_number(value) or not self._low <= value <= self._high:
            return False
        return not self._is_whole or value == int(value)

    def draw(self, draw: Draw) -> float:
        value: float = self._type(self._chosen(draw))
        draw.values.append(value)
        return value

    def _chosen(self, draw: Draw) -> float:
        first, last = math.ceil(self._low / self._step), math.floor(self._high / self._step)
        if draw.spread == "negative" and first < 0:
            return draw.random.randint(first, min(last, -1)) * self._step
        if draw.values and draw.chance(0.25):
            earlier: float = draw.random.choice(draw.values)
            if self._fits(earlier):
                return earlier
        if draw.spread == "narrow" and first <= _NARROW_STEPS:
            return draw.random.randint(max(first, -_NARROW_STEPS), min(last, _NARROW_STEPS)) * self._step
        value = draw.random.randint(first, last) * self._step
        if not draw.chance(self._share_of_landmarks):
            return value
        if self._divisors and draw.chance(0.6):
            multiple = value - value % draw.random.choice(self._divisors)
            if self._fits(multiple):
                return multiple
        return draw.random.choice(self._landmarks)

    def describe(self) -> str:
        if self._is_whole:
            return f"a whole number from {int(self._low)} to {int(self._high)}"
        return f"a number from {self._low:g} to {self._high:g}"


def _upper_bound(largest: float, constants: Sequence[float]) -> float:
    """Stay near the examples, since a right but slow answer may not cope with more, but reach any threshold."""
    bound = max(math.ceil(largest), _LEAST_RANGE)
    return max([bound, *(math.ceil(each) for each in constants if bound < each <= 2 * bound)])


def _step(high: float, count: int) -> float:
    """Return a step that leaves room for so many different values. It has at most two decimals, if there is room."""
    step = 0.25
    while high / step < max(_LEAST_STEPS, 4 * count):
        step /= 2
    return step
