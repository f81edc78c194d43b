"""What people hold, as NumPy arrays: lists, columns, buffers and tensors."""

import warnings
from typing import Any

import numpy
from numpy.typing import NDArray

from ._error import Error
from ._types import Dtype

Array = NDArray[Any]


def _refuse_gaps(name: str, count: int, size: int, what: str, remedy: str) -> None:
    if count:
        raise Error(
            f"{count} of the {size} elements of '{name}' {'is' if count == 1 else 'are'} {what}, "
            f"and a kernel would use what lies in their place; fill them in or leave them out, as "
            f"{remedy} do"
        )


def check_mask(name: str, array: Array) -> None:
    masks: Any = numpy.ma  # Its functions have no types.
    if masks.getmask(array) is not masks.nomask:
        # The mask of a record has a flag for each of its numbers.
        marks = numpy.ascontiguousarray(masks.getmaskarray(array))
        masked = marks.reshape(-1).view(bool).reshape(-1, marks.itemsize).any(axis=1)
        _refuse_gaps(name, masked.sum(), array.size, "masked", "NumPy's filled and compressed")


def from_list(name: str, items: Any, dtype: Dtype) -> Array:
    """Each number must fit, as one that is given alone must."""
    if dtype.names:
        array = numpy.zeros(len(items), dtype)
        width = len(dtype.names)
        if not all(isinstance(row, (tuple, list)) and len(row) == width for row in items):
            raise Error(f"each item of '{name}' must be a tuple of {', '.join(dtype.names)}")
        for position, field in enumerate(dtype.names if items else ()):
            column = from_list(name, [row[position] for row in items], dtype[field].base)
            if column.shape != array[field].shape:
                raise Error(f"'{field}' of '{name}' must have the shape {dtype[field].shape}")
            array[field] = column
        return array
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            if dtype.kind in "biu":
                exact = numpy.array(items, object)
                array = exact.astype(dtype)
                if (array.astype(object) == exact).all():
                    return array
            elif (numbers := numpy.asarray(items)).dtype.kind in "biufc" and dtype.kind in "fc":
                array = numbers.astype(dtype)
                if (numpy.isfinite(array) == numpy.isfinite(numbers)).all():
                    return array
    except (ArithmeticError, TypeError, ValueError, Warning):
        pass
    raise Error(f"the list for '{name}' must hold numbers that fit {dtype}, in rows of one length")


def from_object(name: str, value: Any) -> Array:
    """A view of the object's memory, if it has one to give."""
    try:
        return numpy.asarray(memoryview(value))
    except TypeError:
        pass
    # Arrow and Polars count their nulls. pandas has them only in types of its own.
    nulls = getattr(value, "null_count", 0)
    nulls = nulls() if callable(nulls) else nulls
    stored = getattr(getattr(value, "dtype", None), "numpy_dtype", None)
    if stored is not None:
        nulls = value.isna().sum()
    if isinstance(nulls, (int, numpy.integer)) and nulls:
        _refuse_gaps(name, int(nulls), len(value), "null", "fillna, dropna and fill_null")
    try:
        if stored is not None:
            return numpy.array(value.to_numpy(stored))
        if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
            return numpy.asarray(value)
        if hasattr(value, "__dlpack__"):
            shared: Array = numpy.from_dlpack(value)
            return shared
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise Error(f"NumPy cannot read '{name}': {error}") from error
    raise Error(f"'{name}' is a {type(value).__name__}; give an array, a list, bytes or None")


def is_view(name: str, array: Array, value: object) -> bool:
    """Whether to write to `array`, which `from_object` gave, changes the object."""
    return bool(array.flags.writeable) and (
        array.size == 0 or bool(numpy.may_share_memory(array, from_object(name, value)))
    )


def assign(target: Array, source: Array) -> None:
    """NumPy itself would match fields by their positions."""
    if not target.dtype.names:
        target[...] = source
    for field in target.dtype.names or ():
        assign(target[field], source[field])
