"""Note the parameters of the PyTorch networks in one case: the order in which they are created, drawn and used.

Under a seed, a layer's weights depend on which layers were created before it. From these notes a case can be replayed
as if its layers had been created in the order in which they are used, which two right networks have in common.
"""

import contextlib
import functools
import math
import sys
import weakref
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

_MOST_PARAMETERS = 1000
_MOST_DRAWS = 3000
# PyTorch's layers, and nearly all of `torch.nn.init`, draw through these methods of a tensor.
_DRAWING_METHODS = ("uniform_", "normal_")


class States(NamedTuple):
    """The states of PyTorch's generator before and after one draw."""

    before: Any
    after: Any


@dataclass(eq=False)
class _Parameter:
    tensor: Callable[[], Any]
    """A weak reference."""
    name: str
    use: int | None = None
    shape: tuple[int, ...] = ()
    total: float | None = None


@dataclass(eq=False)
class _Draw:
    parameter: _Parameter
    method: str
    shape: Any
    dtype: Any
    states: States


class Parameters:
    """The notes on one case. In a replay, `plan` has the generator's states for each draw."""

    def __init__(self, plan: Sequence[States] = ()) -> None:
        self.layer_calls = 0
        self._plan = plan
        self._created: list[_Parameter] = []
        self._by_id: dict[int, _Parameter] = {}
        self._by_address: dict[int, _Parameter] = {}
        self._called: set[int] = set()
        self._uses = 0
        self._draws: list[_Draw] = []

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        """Take notes on the code that it surrounds. PyTorch must be loaded."""
        torch = sys.modules["torch"]
        hooks = torch.nn.modules.module
        with contextlib.ExitStack() as undo:
            undo.enter_context(hooks.register_module_parameter_registration_hook(_quiet(self._on_parameter)))
            undo.enter_context(hooks.register_module_module_registration_hook(_quiet(self._on_layer)))
            undo.enter_context(hooks.register_module_forward_pre_hook(_quiet(self._on_call)))
            for method in _DRAWING_METHODS:
                if method not in vars(torch.Tensor):  # It is inherited, unless the student's code has replaced it.
                    setattr(torch.Tensor, method, self._drawing(getattr(torch.Tensor, method)))
                    undo.callback(delattr, torch.Tensor, method)
            yield

    def _known(self, tensor: Any) -> _Parameter | None:
        parameter = self._by_id.get(id(tensor))
        return parameter if parameter and parameter.tensor() is tensor else None

    def _on_parameter(self, layer: Any, name: str, tensor: Any) -> None:
        if self._known(tensor) or len(self._created) > _MOST_PARAMETERS:
            return
        parameter = self._by_id[id(tensor)] = _Parameter(weakref.ref(tensor), name)
        self._created.append(parameter)
        self._called.clear()  # A new layer may have the id of one that is gone.
        self._by_address[tensor.data_ptr()] = parameter
        parameter.shape = tuple(tensor.shape)

    def _on_layer(self, parent: Any, name: str, layer: Any) -> None:
        for parameter in filter(None, map(self._known, layer.parameters())):
            parameter.name = f"{name}.{parameter.name}"

    def _on_call(self, layer: Any, arguments: Any) -> None:
        self.layer_calls += 1
        if id(layer) in self._called:
            return
        for name, tensor in layer.named_parameters():  # It may be a copy, or older than the case.
            self._on_parameter(layer, name, tensor)
        self._called.add(id(layer))
        # Attention uses the weights of its inner layer without calling it.
        is_attention = isinstance(layer, sys.modules["torch"].nn.MultiheadAttention)
        for tensor in layer.parameters(recurse=is_attention):
            parameter = self._known(tensor)
            if parameter and parameter.use is None:
                parameter.use, self._uses = self._uses, self._uses + 1
                if not sys.modules["torch"].jit.is_tracing():  # The sum would become a part of the traced graph.
                    _measure(parameter)

    def _drawing(self, method: Callable[..., Any]) -> Callable[..., Any]:
        generator = sys.modules["torch"].default_generator

        @functools.wraps(method)
        def draw(tensor: Any, *args: Any, **kwargs: Any) -> Any:
            parameter, number = self._stored_in(tensor), len(self._draws)
            if not parameter or kwargs.get("generator") is not None or number >= _MOST_DRAWS:
                return method(tensor, *args, **kwargs)
            if number < len(self._plan):
                generator.set_state(self._plan[number].before)
            before = generator.get_state()
            result = method(tensor, *args, **kwargs)
            states = States(before, generator.get_state())
            self._draws.append(_Draw(parameter, method.__name__, tensor.shape, tensor.dtype, states))
            if number < len(self._plan):
                generator.set_state(self._plan[number].after)
            return result

        return draw

    def _stored_in(self, tensor: Any) -> _Parameter | None:
        """Return the parameter that a tensor is, or is the `.data` of."""
        with contextlib.suppress(Exception):
            parameter = self._by_address.get(tensor.data_ptr())
            if parameter and parameter.tensor() is not None:
                return parameter
        return None

    def fields(self) -> list[dict[str, Any]]:
        """Return the fields of a `Parameter` for each, in the order of creation. If they are too many, return none."""
        if len(self._created) > _MOST_PARAMETERS:
            return []
        for parameter in self._created:
            if parameter.total is None:
                with contextlib.suppress(Exception):  # One that was never used may be gone, or have no values yet.
                    _measure(parameter)
        return [
            {"name": zlib.crc32(each.name.encode()), "shape": each.shape, "total": each.total, "use": each.use}
            for each in self._created
        ]

    def plan_in_order_of_use(self) -> list[States]:
        """Return the plan for a replay, or nothing if that would go as the case did. It moves the generator."""
        if not self._uses:
            return []
        plan = [states for stretch in _stretches(self._draws) for states in _in_order_of_use(stretch)]
        pairs = zip(plan, self._draws, strict=True)
        is_same = all(new.before.equal(old.states.before) and new.after.equal(old.states.after) for new, old in pairs)
        return [] if is_same else plan


def _quiet(hook: Callable[..., None]) -> Callable[..., None]:
    """Keep a failure to take a note from stopping the student's code."""

    def quiet(*args: Any) -> None:
        with contextlib.suppress(Exception):
            hook(*args)

    return quiet


def _measure(parameter: _Parameter) -> None:
    tensor = parameter.tensor().detach()
    total = float(tensor.sum())
    parameter.shape, parameter.total = tuple(tensor.shape), total if math.isfinite(total) else 0


def _stretches(draws: Sequence[_Draw]) -> list[list[_Draw]]:
    """Divide the draws wherever something else has used or seeded the generator between two."""
    stretches: list[list[_Draw]] = []
    for draw in draws:
        if stretches and stretches[-1][-1].states.after.equal(draw.states.before):
            stretches[-1].append(draw)
        else:
            stretches.append([draw])
    return stretches


def _in_order_of_use(stretch: Sequence[_Draw]) -> list[States]:
    """Return the states that give each draw the numbers that it would get in the order of use.

    Each parameter's first draw comes before any second one, such as that of `xavier_uniform_`. Unused ones come last,
    and what follows the stretch goes on as if they had not been drawn.
    """
    torch = sys.modules["torch"]
    drawn: Counter[_Parameter] = Counter()
    places = {}
    for draw in stretch:
        places[draw] = (draw.parameter.use is None, drawn[draw.parameter], draw.parameter.use or 0)
        drawn[draw.parameter] += 1
    order = sorted(stretch, key=places.__getitem__)
    if order == stretch and (order[-1].parameter.use is not None or order[0].parameter.use is None):
        return [draw.states for draw in stretch]
    starts, end = {}, stretch[-1].states.after
    torch.set_rng_state(stretch[0].states.before)
    for draw in order:
        starts[draw] = torch.get_rng_state()
        getattr(torch.empty(draw.shape, dtype=draw.dtype), draw.method)()
        if draw.parameter.use is not None:
            end = torch.get_rng_state()
    return [States(starts[draw], end) for draw in stretch]
