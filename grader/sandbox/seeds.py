"""Start the random generators that the code does not seed from a fixed state, so that tomorrow's grade is today's.

The state is one that no seed in a handout gives. Code that forgets to seed with 0 so gets other numbers than code that
remembers.
"""

import functools
import os
import random
import sys
from types import FrameType, ModuleType
from typing import Any

from . import imports, record

GRADERS_SEED = 0x9E3779B9
"""The seed from which `random`, `numpy.random` and PyTorch start in a student's run."""

_SEED = GRADERS_SEED ^ int(os.environ.get("PYTHONHASHSEED", 0))

# Stands in for the operating system's randomness, from which new generators seed themselves.
_entropy = random.Random()
_entropy_for_loading = random.Random(_SEED + 2)
_untouched: dict[str, object] = {}
_torch_generator: Any = None
_used_entropy = False
_reported = False


def install() -> None:
    seed = random.Random.seed

    @functools.wraps(seed)
    def seed_repeatably(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, _random_bits(128) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign,assignment]
    random.seed = random._inst.seed
    imports.when_loaded("numpy.random", _pin_numpy)
    imports.when_loaded("torch", _pin_torch)


def begin_run() -> None:
    global _used_entropy, _reported
    _entropy.seed(_SEED + 1)
    random.seed(_SEED)
    _untouched["random"] = random.getstate()
    if numpy_random := sys.modules.get("numpy.random"):
        _pin_numpy(numpy_random)
    if _torch_generator is not None:
        _torch_generator.manual_seed(_SEED)
    _used_entropy = _reported = False


def report_use() -> None:
    """Record, once in a run, that it has seeded or drawn from a generator, so that its results may hang on chance."""
    global _reported
    if _reported:
        return
    numpy_random = sys.modules.get("numpy.random")
    _reported = (
        _used_entropy
        or _has_used_torch()
        or random.getstate() != _untouched["random"]
        or (numpy_random is not None and _state_of(numpy_random) != _untouched.get("numpy"))
    )
    if _reported:
        record.emit("UsedRandom")


def _pin_numpy(numpy_random: ModuleType) -> None:
    numpy_random.seed(_SEED)
    numpy_random.bit_generator.randbits = _random_bits
    _untouched["numpy"] = _state_of(numpy_random)


def _pin_torch(torch: ModuleType) -> None:
    global _torch_generator
    _torch_generator = torch.default_generator
    _torch_generator.manual_seed(_SEED)
    _untouched["torch"] = _torch_generator.get_state().tolist()


def _has_used_torch() -> bool:
    return _torch_generator is not None and _torch_generator.get_state().tolist() != _untouched["torch"]


def _state_of(numpy_random: ModuleType) -> object:
    state = numpy_random.get_state(legacy=False)["state"]
    return state.get("pos"), bytes(state.get("key", b""))


def _random_bits(count: int) -> int:
    global _used_entropy
    if _library_is_loading():  # What the code draws must not depend on which libraries were loaded ahead.
        return _entropy_for_loading.getrandbits(count)
    _used_entropy = True
    return _entropy.getrandbits(count)


def _library_is_loading() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and not record.is_students(frame):
        if frame.f_code.co_name == "<module>" and not record.is_sandboxes(frame):
            return True
        frame = frame.f_back
    return False
