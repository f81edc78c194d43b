"""Arguments as the extension takes them: plain numbers, and contiguous arrays with their kinds."""

import mmap
import numbers
from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy

from ._arrays import Array, assign, check_mask, from_list, from_object, is_view
from ._error import Error
from ._types import Described, Dtype, are_alike, dtype_of, kind_of

#: A number, None for a null pointer, or an array in any of the forms that the manual lists.
Argument = Any


class Formal(NamedTuple):
    """A kernel's parameter."""

    name: str
    is_pointer: bool
    is_output: bool
    dtype: Dtype | None
    #: Whether only a final zero can tell the kernel where a text ends.
    needs_terminator: bool


def formals_of(signature: Described) -> dict[str, Formal]:
    return {
        each["name"]: Formal(
            each["name"],
            bool(each["indirection"]),
            bool(each["indirection"]) and not each["read_only"],
            dtype_of(each),
            not each["extent"] and each["size"] == 8,
        )
        for each in signature["parameters"]
    }


def _number(name: str, value: object) -> object:
    if isinstance(value, numpy.ndarray) and value.ndim == 0:
        check_mask(name, value)
        value = value[()]
    if isinstance(value, (numbers.Integral, numpy.bool_)):
        if abs(whole := int(value)) >= 1 << 128:
            raise Error(f"'{name}' does not fit 128 bits; give a smaller number, or a float")
        return whole
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, numbers.Complex):
        return complex(value)
    raise Error(f"'{name}' is one number, and is given a {type(value).__name__}; give it a number")


def _refill(items: list[Any], array: Array) -> None:
    if array.ndim == 1:
        items[:] = array.tolist()
        return
    for position, row in enumerate(array):
        if isinstance(items[position], list):
            _refill(items[position], row)
        else:
            items[position] = row.tolist()


class _Staged(NamedTuple):
    formal: Formal
    held: Array
    #: `held` itself, or a copy.
    passed: Array


class Values:
    """The values of one call, and how to bring its outputs back to where they came from."""

    def __init__(self, arguments: Mapping[str, Argument], formals: Mapping[str, Formal]) -> None:
        self.by_name: dict[str, object] = {}
        self._staged: list[_Staged] = []
        self._returns: list[Callable[[], None]] = []
        self._converted: dict[tuple[int, Dtype | None], Array] = {}
        for name, value in arguments.items():
            formal = formals.get(name)
            if formal is None or value is None:
                # The library says what is wrong with a name.
                self.by_name[name] = None
            elif not formal.is_pointer or isinstance(value, numbers.Number):
                self.by_name[name] = _number(name, value)
            else:
                self.by_name[name] = self._stage(formal, self._hold(formal, value))
        if any(each.passed is not each.held for each in self._staged):
            self._check_copies()

    def write_back(self) -> None:
        for formal, held, passed in self._staged:
            if formal.is_output and passed is not held:
                assign(held, passed)
        for give in self._returns:
            give()

    def _hold(self, formal: Formal, value: Any) -> Array:
        name, dtype = formal.name, formal.dtype
        if type(value) is numpy.ndarray:
            return value
        if isinstance(value, numpy.ndarray):
            check_mask(name, value)
            return numpy.asarray(value)
        if isinstance(value, (bytes, bytearray, mmap.mmap)):
            if isinstance(value, bytes) and formal.needs_terminator:
                value += b"\0"
            return numpy.frombuffer(value, "int8" if dtype == numpy.int8 else "uint8")
        # An object that is given twice is one array.
        key = id(value), dtype
        if isinstance(value, (list, tuple, range)):
            if dtype is None:
                raise Error(f"the kernel does not say what '{name}' holds; give a NumPy array")
            if key not in self._converted:
                self._converted[key] = from_list(name, value, dtype)
        elif not (array := from_object(name, value)).size or is_view(name, array, value):
            return array
        elif key not in self._converted:
            self._converted[key] = array
        if formal.is_output:
            self._keep_for_return(name, value, key)
        return self._converted[key]

    def _keep_for_return(self, name: str, value: Any, key: tuple[int, Dtype | None]) -> None:
        if isinstance(value, memoryview) or not hasattr(value, "__setitem__"):
            raise Error(
                f"the kernel may write to '{name}', and a {type(value).__name__} is read-only "
                "here; give a writable array, or leave it out to get a new one"
            )
        if not self._converted[key].flags.writeable:
            self._converted[key] = self._converted[key].copy()
        array = self._converted[key]
        if isinstance(value, list):
            self._returns.append(partial(_refill, value, array))
        else:
            self._returns.append(partial(value.__setitem__, slice(None), array))

    def _stage(self, formal: Formal, held: Array) -> tuple[str, Array]:
        dtype = held.dtype if held.dtype.isnative else held.dtype.newbyteorder("=")
        if formal.dtype is not None and formal.dtype.names and dtype != formal.dtype:
            if not are_alike(dtype, formal.dtype):
                raise Error(
                    f"'{formal.name}' has the dtype {held.dtype}, and the kernel takes "
                    f"{formal.dtype}; give it those fields, of those types"
                )
            dtype = formal.dtype
        kind = kind_of(dtype)
        if kind is None:
            raise Error(
                f"'{formal.name}' has the dtype {held.dtype}; convert it with astype to the "
                "parameter's type"
            )
        passed = held
        if not (held.flags.c_contiguous and held.flags.aligned and held.dtype == dtype):
            passed = self._copy(held, dtype)
        self._staged.append(_Staged(formal, held, passed))
        return kind, passed

    def _copy(self, held: Array, dtype: Dtype) -> Array:
        for _, other, passed in self._staged:
            same = (other.ctypes.data, other.strides, other.shape, other.dtype, passed.dtype)
            if same == (held.ctypes.data, held.strides, held.shape, held.dtype, dtype):
                return passed
        copy = numpy.zeros(held.shape, dtype) if dtype.names else numpy.empty(held.shape, dtype)
        assign(copy, held)
        return copy

    def _check_copies(self) -> None:
        for formal, held, passed in self._staged:
            if not formal.is_output or passed is held:
                continue
            if not held.flags.writeable:
                raise Error(
                    f"the kernel may write to '{formal.name}', and the array is read-only; give a "
                    "writable array, or declare the parameter const"
                )
            if any(length > 1 and not step for length, step in zip(held.shape, held.strides)):
                raise Error(f"the elements of '{formal.name}' overlap; give a copy of it")
        for a, b in combinations(self._staged, 2):
            is_copied = a.passed is not a.held or b.passed is not b.held
            is_written = a.formal.is_output or b.formal.is_output
            if is_copied and is_written and a.passed is not b.passed:
                if numpy.shares_memory(a.held, b.held):
                    raise Error(
                        f"'{a.formal.name}' and '{b.formal.name}' overlap, and one must be copied "
                        "to be contiguous, so the kernel would not see that; give a copy of one"
                    )
