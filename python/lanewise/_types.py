"""NumPy's dtypes for the types in a report."""

from collections.abc import Mapping
from typing import Any

import numpy

Dtype = numpy.dtype[Any]
#: A function, a parameter or a field, as `explain --json` describes it.
Described = Mapping[str, Any]

# What stands for the kinds that NumPy lacks, as in a .npy file.
STAND_INS: dict[str, Any] = {
    "bfloat16": "V2",
    "int128": [("low", "<u8"), ("high", "<i8")],
    "uint128": [("low", "<u8"), ("high", "<u8")],
}
_OWN = """bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 complex64
complex128""".split()
DTYPES: dict[str, Dtype] = {
    name: numpy.dtype(STAND_INS.get(name, name)) for name in [*_OWN, *STAND_INS]
}
_KINDS = {dtype: name for name, dtype in DTYPES.items()}


def dtype_of(typed: Described) -> Dtype | None:
    """Of a parameter's elements or of a field. An untyped pointer has none."""
    if "record" not in typed:
        return DTYPES.get(typed["kind"])
    fields = typed["record"]["fields"]
    layout: Any = {
        "names": [each["name"] for each in fields],
        "formats": [(dtype_of(each), tuple(each.get("shape", ()))) for each in fields],
        "offsets": [each["offset"] for each in fields],
        "itemsize": typed["record"]["size"],
    }
    dtype: Dtype = numpy.dtype(layout)
    return dtype


def kind_of(dtype: Dtype) -> str | None:
    """For elements in this machine's byte order."""
    if dtype in _KINDS:
        return _KINDS[dtype]
    if dtype.names and not dtype.hasobject:
        return "record"
    # The package ml_dtypes adds it to NumPy.
    return "bfloat16" if dtype.name == "bfloat16" else None


def are_alike(given: Dtype, wanted: Dtype) -> bool:
    """Whether they differ at most in byte order, and in the order and places of their fields."""
    if given.shape != wanted.shape:
        return False
    given, wanted = given.base, wanted.base
    if not (given.names and wanted.names):
        return kind_of(given.newbyteorder("=")) == kind_of(wanted)
    return set(given.names) == set(wanted.names) and all(
        are_alike(given[name], wanted[name]) for name in wanted.names
    )
