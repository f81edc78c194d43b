"""Numbers and NumPy arrays, to and from the C API's values. No array is copied."""

import ctypes
import numbers
from collections.abc import Mapping
from typing import Any

import numpy
from numpy.typing import NDArray

from ._c_api import ARRAY, CONST_ARRAY, DTYPES, NUMBER, TENSOR, TEXT, Error, Handle, Tensor, Value

Argument = int | float | bytes | numpy.generic | NDArray[Any]

_KINDS = {numpy.dtype(name): kind for kind, name in enumerate(DTYPES, 1)}
_INT64, _UINT64, _FLOAT64 = (DTYPES.index(name) + 1 for name in ("int64", "uint64", "float64"))


def _array(name: str, array: NDArray[Any], kept: list[object]) -> tuple[int, int, int, int]:
    mask = None
    if type(array) is not numpy.ndarray:
        masks: Any = numpy.ma  # Its functions have no types.
        if masks.getmask(array) is not masks.nomask:
            mask = numpy.ascontiguousarray(masks.getmaskarray(array))
        array = numpy.asarray(array)
    kind = _KINDS.get(array.dtype)
    if kind is None:
        raise Error(
            f"'{name}' has the dtype {array.dtype}; convert it with astype to one of "
            f"{', '.join(DTYPES)}, in this machine's byte order"
        )
    flags = array.flags
    if not flags.c_contiguous:
        raise Error(f"'{name}' is not contiguous in C's order; use numpy.ascontiguousarray")
    if flags.writeable and array.size:
        # Several times as quick as `ctypes.data`.
        address = ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    else:
        address = array.ctypes.data
    if array.ndim < 2 and mask is None:
        return ARRAY if flags.writeable else CONST_ARRAY, kind, address, array.size
    shape = (ctypes.c_size_t * array.ndim)(*array.shape)
    tensor = Tensor(
        address, not flags.writeable, array.ndim, shape, None if mask is None else mask.ctypes.data
    )
    kept += tensor, mask
    return TENSOR, kind, ctypes.addressof(tensor), array.size


def _number(name: str, number: object) -> tuple[int, Any]:
    if isinstance(number, float):
        return _FLOAT64, ctypes.c_double(number)
    if isinstance(number, (int, numpy.integer, numpy.bool_)):
        whole = int(number)
        if not -(1 << 63) <= whole < 1 << 64:
            raise Error(f"'{name}' does not fit 64 bits; give a smaller number, or a float")
        return (_INT64, ctypes.c_int64(whole)) if whole < 0 else (_UINT64, ctypes.c_uint64(whole))
    if isinstance(number, numbers.Real):
        return _FLOAT64, ctypes.c_double(float(number))
    raise Error(f"'{name}' is a {type(number).__name__}; give a number, a NumPy array or bytes")


def to_c(arguments: Mapping[str, Argument]) -> tuple[Any, list[object]]:
    """The values, and what must live as long as they and the arguments do."""
    values: list[Any] = []
    kept: list[object] = []
    for name, argument in arguments.items():
        if isinstance(argument, bytes):
            text = ctypes.cast(ctypes.c_char_p(argument), ctypes.c_void_p)
            values.append((name.encode(), TEXT, 0, text.value, len(argument)))
        elif isinstance(argument, numpy.ndarray):
            values.append((name.encode(), *_array(name, argument, kept)))
        else:
            kind, cell = _number(name, argument)
            kept.append(cell)
            values.append((name.encode(), NUMBER, kind, ctypes.addressof(cell), 1))
    return (Value * len(values))(*values), kept


def from_c(value: Value, owner: Handle) -> NDArray[Any]:
    dtype = numpy.dtype(DTYPES[value.kind - 1])
    memory: Any = (ctypes.c_char * (value.count * dtype.itemsize)).from_address(value.data)
    memory.owner = owner
    return numpy.frombuffer(memory, dtype)
