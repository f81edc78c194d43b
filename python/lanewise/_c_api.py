"""lanewise.h, for ctypes, which releases the GIL during each call."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

# In the order of lw_kind.
KINDS = """void bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64 record other
float16 bfloat16 int128 uint128 complex64 complex128""".split()
NUMBER, ARRAY, CONST_ARRAY, TENSOR, TEXT = range(5)


class Error(Exception):
    """A failure, with its cause in words and a stable `code` such as "compile_error"."""

    def __init__(self, message: str, code: str = "bad_arguments") -> None:
        super().__init__(message)
        self.code = code


class Value(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("form", c_int),
        ("kind", c_int),
        ("data", c_void_p),
        ("count", c_size_t),
    ]


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("read_only", c_bool),
        ("rank", c_size_t),
        ("shape", POINTER(c_size_t)),
        ("mask", c_void_p),
    ]


library = ctypes.CDLL(str(Path(__file__).with_name("liblanewise.so")))


def _declare(name: str, result: Any, *parameters: Any) -> None:
    function = getattr(library, name)
    function.restype, function.argtypes = result, parameters


_SOURCE = (c_void_p, c_char_p, c_size_t, c_void_p)
_CALL = (c_char_p, POINTER(Value), c_size_t)
_declare("lw_version", c_char_p)
_declare("lw_error_message", c_char_p, c_void_p)
_declare("lw_error_code", c_char_p, c_void_p)
_declare("lw_options_create", c_void_p)
_declare("lw_options_set", c_bool, c_void_p, c_char_p, c_char_p, c_void_p)
_declare("lw_engine_create", c_void_p, c_void_p, c_void_p)
_declare("lw_compile_with_imports", c_void_p, *_SOURCE, POINTER(c_void_p), c_size_t, c_void_p)
_declare("lw_tune", c_void_p, *_SOURCE, *_CALL, c_uint, c_void_p)
_declare("lw_module_report", c_char_p, c_void_p, c_void_p)
_declare("lw_module_symbol", c_void_p, c_void_p, c_char_p)
_declare("lw_call", c_void_p, c_void_p, *_CALL, c_void_p)
_declare("lw_result_value", POINTER(Value), c_void_p)
_declare("lw_result_output", POINTER(Value), c_void_p, c_char_p)
for _kind in "error", "options", "module", "result":
    _declare(f"lw_{_kind}_release", None, c_void_p)


class Handle:
    """Owns an object of the library, and stands for its address in a call."""

    def __init__(self, address: int, release: Any) -> None:
        self._as_parameter_ = c_void_p(address)
        self._release = release

    def __del__(self) -> None:
        self._release(self._as_parameter_)

    def __reduce__(self) -> str:
        raise TypeError("native code cannot be copied or pickled; compile the source again")


def checked(function: Any, *arguments: Any) -> Any:
    """Calls a function whose last parameter is for an error, and raises that."""
    error = c_void_p()
    result = function(*arguments, ctypes.byref(error))
    if not result:
        owned = Handle(error.value or 0, library.lw_error_release)
        raise Error(
            library.lw_error_message(owned).decode(errors="replace"),
            library.lw_error_code(owned).decode(),
        )
    return result
