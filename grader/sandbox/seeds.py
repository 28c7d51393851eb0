"""Start the random generators that the code does not seed from a fixed state, so that tomorrow's grade is today's.

The state is one that no seed in a handout gives. Code that forgets to seed with 0 so gets other numbers than code that
remembers.
"""

import functools
import os
import random
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from . import imports, record

GRADERS_SEED = 0x9E3779B9
"""The seed from which `random`, `numpy.random` and PyTorch start in a student's run."""

_SEED = GRADERS_SEED ^ int(os.environ.get("PYTHONHASHSEED", 0))

# Stands in for the operating system's randomness, from which new generators seed themselves.
_entropy = random.Random()
_entropy_for_loading = random.Random(_SEED + 2)
_untouched: dict[ModuleType, object] = {}
_seeded_by_code: set[ModuleType] = set()
_torch_generator: Any = None
_untouched_torch: list[int] = []
_used_chance = False
_reported = False


def install() -> None:
    seed = random.Random.seed

    @functools.wraps(seed)
    def seed_repeatably(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, _random_bits(128) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign,assignment]
    random.seed = random._inst.seed
    _follow_seeding(random, restoring="setstate")
    imports.when_loaded("numpy.random", lambda module: _follow_seeding(module, restoring="set_state"))
    imports.when_loaded("numpy.random", _pin_numpy)
    imports.when_loaded("torch", _pin_torch)


def begin_run() -> None:
    global _used_chance, _reported
    _entropy.seed(_SEED + 1)
    _pin(random)
    if numpy_random := sys.modules.get("numpy.random"):
        _pin_numpy(numpy_random)
    if _torch_generator is not None:
        _torch_generator.manual_seed(_SEED)
    _used_chance = _reported = False


def report_use() -> None:
    """Record, once in a run, that it has drawn from a generator which it had not seeded."""
    global _reported
    if _reported:
        return
    _reported = _used_chance or _has_used_torch() or any(map(_has_drawn_unseeded, _untouched))
    if _reported:
        record.emit("UsedRandom")


def states() -> list[Callable[[], object]]:
    """Return, for `restore`, the present states of the generators of `random`, numpy and PyTorch."""
    saved: list[Callable[[], object]] = [functools.partial(random._inst.setstate, random.getstate())]
    if numpy_random := sys.modules.get("numpy.random"):
        saved.append(functools.partial(numpy_random.mtrand._rand.set_state, numpy_random.get_state(legacy=False)))
    if _torch_generator is not None:
        saved.append(functools.partial(_torch_generator.set_state, _torch_generator.get_state()))
    return saved


def restore(saved: list[Callable[[], object]]) -> None:
    """Put the generators back, in a way that does not count as the code's own doing."""
    for set_state in saved:
        set_state()


def _follow_seeding(module: ModuleType, restoring: str) -> None:
    """Note when the code seeds a module's generator, and when it restores a state, which may be an unseeded one."""
    seed, restore = module.seed, getattr(module, restoring)

    @functools.wraps(seed)
    def seed_and_note(*args: Any, **kwargs: Any) -> Any:
        global _used_chance
        _used_chance = _used_chance or _has_drawn_unseeded(module)
        _seeded_by_code.add(module)
        return seed(*args, **kwargs)

    @functools.wraps(restore)
    def restore_and_note(*args: Any, **kwargs: Any) -> Any:
        _seeded_by_code.discard(module)
        return restore(*args, **kwargs)

    vars(module).update({"seed": seed_and_note, restoring: restore_and_note})


def _has_drawn_unseeded(module: ModuleType) -> bool:
    return module in _untouched and module not in _seeded_by_code and _state_of(module) != _untouched[module]


def _pin(module: ModuleType) -> None:
    """Put the generator of `random` or `numpy.random` in the state from which every run starts."""
    _untouched.pop(module, None)
    module.seed(_SEED)
    _seeded_by_code.discard(module)
    _untouched[module] = _state_of(module)


def _pin_numpy(numpy_random: ModuleType) -> None:
    _pin(numpy_random)
    numpy_random.bit_generator.randbits = _random_bits


def _pin_torch(torch: ModuleType) -> None:
    global _torch_generator, _untouched_torch
    _torch_generator = torch.default_generator
    _torch_generator.manual_seed(_SEED)
    _untouched_torch = _torch_generator.get_state().tolist()


def _has_used_torch() -> bool:
    return _torch_generator is not None and _torch_generator.get_state().tolist() != _untouched_torch


def _state_of(module: ModuleType) -> object:
    if module is random:
        return random.getstate()
    state = module.get_state(legacy=False)["state"]
    return state.get("pos"), bytes(state.get("key", b""))


def _random_bits(count: int) -> int:
    global _used_chance
    if _library_is_loading():  # What the code draws must not depend on which libraries were loaded ahead.
        return _entropy_for_loading.getrandbits(count)
    _used_chance = True
    return _entropy.getrandbits(count)


def _library_is_loading() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and not record.is_students(frame):
        if frame.f_code.co_name == "<module>" and not record.is_sandboxes(frame):
            return True
        frame = frame.f_back
    return False
