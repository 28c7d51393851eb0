"""The adapter for PyTorch's tensors. To the grader a tensor is an array, so it needs no PyTorch to compare one."""

import functools
import importlib
import sys
from typing import Any

from .adapter import Adapter, Decoder, Encoder


def _entries(tensor: Any) -> Any:
    """Return a tensor's entries as a numpy array. A type of float that numpy lacks becomes `float32`."""
    torch = sys.modules["torch"]
    tensor = tensor.detach().cpu()
    if tensor.is_quantized:
        tensor = tensor.dequantize()
    if tensor.is_floating_point() and tensor.dtype not in (torch.float16, torch.float32, torch.float64):
        tensor = tensor.float()
    return tensor.to_dense().numpy(force=True)


def _encode(tensor: Any, encoder: Encoder) -> Any:
    if tensor.is_meta or tensor.is_nested:
        return {"other": "tensor that is no array of values"}
    encoder.spend(tensor.numel() // 64)  # A sparse one may stand for more entries than there is memory.
    dtype = str(tensor.dtype).removeprefix("torch.")
    return {"tensor": [encoder.encode(_entries(tensor)), dtype, tensor.requires_grad]}


def _decode(content: Any, decoder: Decoder) -> Any:
    entries, dtype, requires_grad = content
    array = decoder.decode(entries)
    if not decoder.native:
        return array.view(_stand_in())
    torch = importlib.import_module("torch")
    return torch.from_numpy(array).to(getattr(torch, dtype)).requires_grad_(requires_grad)


@functools.cache
def _stand_in() -> type:
    """Return the type of array that the grader gets for a tensor. Only `same_types` tells the two apart."""
    import numpy as np

    return type("tensor", (np.ndarray,), {})


TENSOR = Adapter("tensor", ("torch.Tensor",), encode=_encode, decode=_decode, as_array=_entries)
