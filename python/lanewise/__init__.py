"""Compiles plain C loops and LLVM IR to vector code, and calls it on NumPy arrays.

    module = lanewise.compile(source, fp="relaxed")
    module.saxpy(a=2, x=x, y=y)
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from ctypes import c_void_p
from typing import Any

import numpy

from ._c_api import Error, Handle, checked, library
from ._values import Argument, Dtypes, array_from_c, number_from_c, records_of, to_c

__all__ = ["Argument", "Error", "Kernel", "Module", "compile", "tune"]
__version__: str = library.lw_version().decode()

# It is never released, since a thread may still compile while the interpreter exits.
_engine = checked(library.lw_engine_create, None)


class Kernel:
    """An external function of a module, which it keeps alive."""

    def __init__(self, module: Handle, signature: Mapping[str, Any]) -> None:
        self._module = module
        self._name = signature["name"].encode()
        self._parameters = [each["name"] for each in signature["parameters"]]
        self._outputs = [
            each["name"]
            for each in signature["parameters"]
            if each["indirection"] and not each["read_only"]
        ]
        self._has_result = signature["result_kind"] != "void"
        self.declaration: str = signature["declaration"]
        #: The dtype of each parameter that points to plain structs.
        self.records: Dtypes = records_of(signature)

    @property
    def address(self) -> int:
        """For ctypes, cffi or Numba. It is valid while this object lives."""
        return int(library.lw_module_symbol(self._module, self._name))

    def __repr__(self) -> str:
        return f"<lanewise.Kernel {self.declaration}>"

    def __call__(self, /, *positional: Argument, **arguments: Argument) -> Any:
        """Writes to the arrays that are given, with the GIL released.

        Returns the kernel's result if it has one, and then each output that was left out and so
        started as zeros: as a tuple if there are several, and None if there are none.
        """
        if positional:
            leading = dict(zip(self._parameters, positional))
            if len(leading) < len(positional) or leading.keys() & arguments.keys():
                raise Error(f"there are too many values; the kernel is {self.declaration}")
            arguments.update(leading)
        values, _kept = to_c(arguments, self.records)
        call = Handle(
            checked(library.lw_call, self._module, self._name, values, len(values)),
            library.lw_result_release,
        )
        results: list[Any] = [
            array_from_c(library.lw_result_output(call, name.encode()).contents, self.records, call)
            for name in self._outputs
            if name not in arguments
        ]
        if self._has_result:
            results.insert(0, number_from_c(library.lw_result_value(call).contents))
        return results[0] if len(results) == 1 else tuple(results) or None


class Module:
    """Loaded code. Its kernels are its attributes, and also its items."""

    def __init__(self, address: int) -> None:
        self._handle = Handle(address, library.lw_module_release)
        #: What `lanewise explain --json` prints.
        self.report: dict[str, Any] = json.loads(checked(library.lw_module_report, self._handle))
        self._kernels = {
            each["name"]: Kernel(self._handle, each) for each in self.report["functions"]
        }

    def __getitem__(self, name: str) -> Kernel:
        return self._kernels[name]

    def __getattr__(self, name: str) -> Kernel:
        kernels: dict[str, Kernel] = vars(self).get("_kernels", {})
        if name not in kernels:
            raise AttributeError(f"there is no kernel '{name}'; use one of: {', '.join(kernels)}")
        return kernels[name]

    def __dir__(self) -> list[str]:
        return ["report", *self._kernels]


def _literal(item: object) -> str:
    if isinstance(item, (numpy.ndarray, numpy.generic)):
        item = item.tolist()
    if isinstance(item, (list, tuple)):
        return f"[{','.join(map(_literal, item))}]"
    return str(int(item) if isinstance(item, bool) else item)


def _texts(value: object) -> Iterator[str]:
    """An option's value as the command line has it, once for each time that it is repeated."""
    if isinstance(value, bool):
        yield "on" if value else "off"
    elif isinstance(value, Mapping):
        for name, item in value.items():
            yield f"{name}={_literal(item)}"
    elif isinstance(value, (list, tuple)):
        yield from map(str, value)
    else:
        yield str(value)


def _order(source: str | bytes, options: Mapping[str, object]) -> tuple[object, ...]:
    """The first arguments of a function that compiles."""
    handle = Handle(library.lw_options_create(), library.lw_options_release)
    for name, value in options.items():
        for text in _texts(value):
            checked(library.lw_options_set, handle, name.replace("_", "-").encode(), text.encode())
    data = source.encode() if isinstance(source, str) else source
    return _engine, data, len(data), handle


def compile(source: str | bytes, *, imports: Iterable[Module] = (), **options: object) -> Module:
    """Compiles C source, IR text or bitcode, which may call the kernels of `imports`.

    Options have their usual names, with `_` for `-`: `cpu="x86-64-v3"`, `read_ahead=False`,
    `const={"k": 3, "taps": taps}`, `include=["a", "b"]`.
    """
    modules = list(imports)
    addresses = (c_void_p * len(modules))(*(each._handle._as_parameter_ for each in modules))
    order = _order(source, options)
    return Module(checked(library.lw_compile_with_imports, *order, addresses, len(modules)))


def tune(
    source: str | bytes,
    kernel: str,
    arguments: Mapping[str, Argument],
    *,
    seconds: float = 1,
    **options: object,
) -> Module:
    """Times several plans on copies of the arguments, and returns the fastest that is right."""
    records: Dtypes = {}
    if any(isinstance(each, numpy.ndarray) and each.dtype.names for each in arguments.values()):
        plain: dict[str, Any] = {**options, "vectorizer": "none", "cache": "off"}
        for signature in compile(source, **plain).report["functions"]:
            if kernel in (signature["name"], ""):
                records = records_of(signature)
    values, _kept = to_c(arguments, records)
    call = kernel.encode(), values, len(values), max(0, round(1000 * seconds))
    return Module(checked(library.lw_tune, *_order(source, options), *call))
