"""Fit PyTorch to a run, if the environment has it. Its tensors cross by `codec.tensors`, and `seeds` seeds it."""

import functools
from types import ModuleType
from typing import Any

from . import imports

MODULES = ("torch", "torch._dynamo")
"""What is loaded ahead. The first optimiser imports the second, which takes as long as PyTorch itself."""


def install() -> None:
    imports.when_loaded("torch.utils.data.dataloader", _load_batches_in_one_process)


def is_out_of_memory(error: BaseException) -> bool:
    """Tell whether this is what PyTorch raises in place of `MemoryError`."""
    return type(error) is RuntimeError and any(
        isinstance(text, str) and "DefaultCPUAllocator" in text for text in error.args
    )


def _load_batches_in_one_process(module: ModuleType) -> None:
    """Let `DataLoader(num_workers=2)` work where no process can be started. It gives the same batches."""
    initialise = module.DataLoader.__init__

    @functools.wraps(initialise)
    def without_workers(loader: Any, *args: Any, **kwargs: Any) -> None:
        initialise(loader, *args, **kwargs)
        loader.num_workers = loader.timeout = 0

    module.DataLoader.check_worker_number_rationality = lambda _: None
    module.DataLoader.__init__ = without_workers
