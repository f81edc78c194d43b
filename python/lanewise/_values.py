"""Numbers and NumPy arrays, to and from the C API's values. No array is copied."""

import ctypes
import numbers
from collections.abc import Mapping
from typing import Any

import numpy
from numpy.typing import NDArray

from ._c_api import ARRAY, CONST_ARRAY, KINDS, NUMBER, TENSOR, TEXT, Error, Handle, Tensor, Value

Argument = int | float | complex | bytes | numpy.generic | NDArray[Any]
Dtypes = Mapping[str, numpy.dtype[Any]]

# What stands for the kinds that NumPy lacks, as in a .npy file.
_STAND_INS: dict[str, Any] = {
    "bfloat16": "V2",
    "int128": [("low", "<u8"), ("high", "<i8")],
    "uint128": [("low", "<u8"), ("high", "<u8")],
}
_DTYPES = {
    name: numpy.dtype(_STAND_INS.get(name, name))
    for name in KINDS
    if name not in ("void", "record", "other")
}
_KINDS = {dtype: KINDS.index(name) for name, dtype in _DTYPES.items()}
_INT64, _UINT64, _FLOAT64, _RECORD, _BFLOAT16, _INT128, _UINT128, _COMPLEX128 = map(
    KINDS.index, "int64 uint64 float64 record bfloat16 int128 uint128 complex128".split()
)


def _dtype_of(typed: Mapping[str, Any]) -> numpy.dtype[Any]:
    """Of a parameter's elements or of a field, as a report describes them."""
    if "record" not in typed:
        return _DTYPES[typed["kind"]]
    fields = typed["record"]["fields"]
    layout: Any = {
        "names": [each["name"] for each in fields],
        "formats": [(_dtype_of(each), tuple(each.get("shape", ()))) for each in fields],
        "offsets": [each["offset"] for each in fields],
        "itemsize": typed["record"]["size"],
    }
    dtype: numpy.dtype[Any] = numpy.dtype(layout)
    return dtype


def records_of(signature: Mapping[str, Any]) -> Dtypes:
    """The dtype of each parameter that points to plain structs."""
    return {each["name"]: _dtype_of(each) for each in signature["parameters"] if "record" in each}


def _kind_of(name: str, dtype: numpy.dtype[Any], records: Dtypes) -> int:
    if name in records:
        if dtype != records[name]:
            raise Error(
                f"'{name}' has the dtype {dtype}, and the kernel takes {records[name]}; convert it "
                f"with numpy.lib.recfunctions.require_fields to the kernel's records['{name}']"
            )
        return _RECORD
    kind = _KINDS.get(dtype)
    if kind is not None:
        return kind
    # The package ml_dtypes adds it to NumPy.
    if dtype.name == "bfloat16" and dtype.isnative:
        return _BFLOAT16
    raise Error(
        f"'{name}' has the dtype {dtype}; convert it with astype to the parameter's type, in this "
        "machine's byte order"
    )


def _array(
    name: str, array: NDArray[Any], records: Dtypes, kept: list[object]
) -> tuple[int, int, int, int]:
    mask = None
    if type(array) is not numpy.ndarray:
        masks: Any = numpy.ma  # Its functions have no types.
        if masks.getmask(array) is not masks.nomask:
            # The mask of a record has a flag for each of its numbers.
            marks = numpy.ascontiguousarray(masks.getmaskarray(array))
            mask = marks.reshape(-1).view(bool).reshape(-1, marks.itemsize).any(axis=1)
        array = numpy.asarray(array)
    kind = _kind_of(name, array.dtype, records)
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
        if -(1 << 63) <= whole < 0:
            return _INT64, ctypes.c_int64(whole)
        if 0 <= whole < 1 << 64:
            return _UINT64, ctypes.c_uint64(whole)
        if not -(1 << 127) <= whole < 1 << 128:
            raise Error(f"'{name}' does not fit 128 bits; give a smaller number, or a float")
        return _INT128 if whole < 0 else _UINT128, (ctypes.c_uint64 * 2)(whole, whole >> 64)
    if isinstance(number, numbers.Real):
        return _FLOAT64, ctypes.c_double(float(number))
    if isinstance(number, numbers.Complex):
        return _COMPLEX128, (ctypes.c_double * 2)(number.real, number.imag)
    raise Error(f"'{name}' is a {type(number).__name__}; give a number, a NumPy array or bytes")


def to_c(arguments: Mapping[str, Argument], records: Dtypes) -> tuple[Any, list[object]]:
    """The values, and what must live as long as they and the arguments do."""
    values: list[Any] = []
    kept: list[object] = []
    for name, argument in arguments.items():
        if isinstance(argument, bytes):
            text = ctypes.cast(ctypes.c_char_p(argument), ctypes.c_void_p)
            values.append((name.encode(), TEXT, 0, text.value, len(argument)))
        elif isinstance(argument, numpy.ndarray):
            values.append((name.encode(), *_array(name, argument, records, kept)))
        else:
            kind, cell = _number(name, argument)
            kept.append(cell)
            values.append((name.encode(), NUMBER, kind, ctypes.addressof(cell), 1))
    return (Value * len(values))(*values), kept


def array_from_c(value: Value, records: Dtypes, owner: Handle) -> NDArray[Any]:
    dtype = records[value.name.decode()] if value.kind == _RECORD else _DTYPES[KINDS[value.kind]]
    memory: Any = (ctypes.c_char * (value.count * dtype.itemsize)).from_address(value.data)
    memory.owner = owner
    return numpy.frombuffer(memory, dtype)


def number_from_c(value: Value) -> Any:
    dtype = _DTYPES[KINDS[value.kind]]
    data = ctypes.string_at(value.data, dtype.itemsize)
    if value.kind in (_INT128, _UINT128):
        return int.from_bytes(data, "little", signed=value.kind == _INT128)
    if value.kind == _BFLOAT16:
        return numpy.frombuffer(bytes(2) + data, "<f4").item()
    return numpy.frombuffer(data, dtype).item()
