"""Modules and their kernels."""

import inspect
import re
import sys
from collections.abc import Mapping
from typing import Any

import numpy

from . import _native
from ._compiler import Loaded
from ._display import as_html, as_text
from ._error import Error
from ._types import Described, Dtype
from ._values import Argument, Values, formals_of


def _sizes(parameters: list[Described]) -> set[str]:
    """The names that these parameters' extents mention."""
    extents = (f"{each['extent'] or ''} {each['type'].partition('[')[2]}" for each in parameters)
    return set(re.findall(r"\w+", " ".join(extents)))


def _signature(loaded: Loaded, name: str) -> Described:
    declaration = loaded.code.declaration(name)
    found: Described = next(
        each for each in loaded.report["functions"] if each["declaration"] == declaration
    )
    return found


class Kernel(_native.Caller):
    """An external function of a module, which it keeps alive.

    A call writes to the arrays that are given, with the GIL released. It returns the kernel's
    result if it has one, and then each output that was left out and so started as zeros: as a
    tuple if there are several, and None if there are none.
    """

    def __init__(self, loaded: Loaded, name: str) -> None:
        self._loaded = loaded
        self._signature = _signature(loaded, name)
        self._formals = formals_of(self._signature)
        self.__name__ = name
        self.__doc__ = as_text(loaded.report, [self._signature])
        self.declaration: str = self._signature["declaration"]
        parameters = self._signature["parameters"]
        #: The dtype of each parameter that points to plain structs.
        self.records: Mapping[str, Dtype] = {
            each["name"]: dtype
            for each in parameters
            if "record" in each and (dtype := self._formals[each["name"]].dtype) is not None
        }

        # By position, a call gives every parameter; or none of those that its inputs or constants
        # settle; or no size at all.
        settings = loaded.order.settings
        bound = {value.partition("=")[0].strip() for key, value in settings if key == "const"}
        numbers = {name for name, each in self._formals.items() if not each.is_pointer}
        from_inputs = _sizes([each for each in parameters if each["read_only"]]) & numbers
        optional = _sizes(parameters) & numbers | bound
        omissions: list[set[str]] = [set(), bound, bound | from_inputs, optional]
        layouts = [
            [position for position, name in enumerate(self._formals) if name not in left_out]
            for left_out in omissions
        ]
        formals = [
            (sys.intern(name), is_pointer, not is_output and name not in optional, dtype)
            for name, is_pointer, is_output, dtype, _ in self._formals.values()
        ]
        code = loaded.code if isinstance(loaded.code, _native.Code) else None
        super().__init__(code, name, formals, layouts)

    @property
    def address(self) -> int:
        """For ctypes, cffi or Numba. It is valid while this object lives."""
        return self._loaded.in_process("have an address").address(self.__name__)

    @property
    def __signature__(self) -> inspect.Signature | None:
        form = inspect.Parameter.POSITIONAL_OR_KEYWORD
        try:
            return inspect.Signature([inspect.Parameter(name, form) for name in self._formals])
        except ValueError:
            return None  # C has names that Python does not.

    def __repr__(self) -> str:
        return f"<lanewise.Kernel {self.declaration}>"

    def _repr_html_(self) -> str:
        return as_html(self._loaded.report, [self._signature])

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self._loaded, self.__name__)

    def _call(self, arguments: Mapping[str, Argument]) -> Any:
        """For all that the extension does not call by itself."""
        values = Values(arguments, self._formals)
        result, supplied, printed = self._loaded.code.call(self.__name__, values.by_name)
        values.write_back()
        if printed:
            sys.stdout.write(printed.decode(errors="replace"))
        kind = self._signature["result_kind"]
        results = [] if kind == "void" else [bool(result) if kind == "bool" else result]
        for name, formal in self._formals.items():
            if name in supplied:
                block: Any = supplied[name]
                flat = numpy.frombuffer(block, formal.dtype)
                results.append(flat.reshape(block.shape) if block.shape else flat)
        return results[0] if len(results) == 1 else tuple(results) or None


class Module:
    """Loaded code. Its kernels are its attributes, and also its items."""

    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded
        functions = loaded.report["functions"]
        self._names = dict.fromkeys(each["name"] for each in functions)
        self._kernels: dict[str, Kernel] = {}
        self.__doc__ = as_text(loaded.report, functions)
        # A kernel keeps its name even if a method has it too.
        if "wait" in self._names:
            vars(self)["wait"] = self["wait"]

    @property
    def report(self) -> dict[str, Any]:
        """What `lanewise explain --json` prints."""
        return self._loaded.report

    def wait(self) -> None:
        """Under `effort="tiered"`, returns once calls run the full code."""
        if isinstance(self._loaded.code, _native.Code):
            self._loaded.code.wait()
        report = self.report
        self.__doc__ = as_text(report, report["functions"])
        for kernel in self._kernels.values():
            kernel.__doc__ = as_text(report, [kernel._signature])

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            try:
                self._kernels[name] = Kernel(self._loaded, name)
            except Error:
                if name in self._names:
                    raise  # It is overloaded, and the error lists the choices.
                raise KeyError(name) from None
        return self._kernels[name]

    def __getattr__(self, name: str) -> Kernel:
        names = vars(self).get("_names", ())
        if name not in names:
            raise AttributeError(f"there is no kernel '{name}'; use one of: {', '.join(names)}")
        # The next look-up finds it at once.
        vars(self)[name] = self[name]
        return self[name]

    def __dir__(self) -> list[str]:
        return ["report", "wait", *self._names]

    def __repr__(self) -> str:
        return f"<lanewise.Module with {', '.join(self._names)}>"

    def _repr_html_(self) -> str:
        return as_html(self.report, self.report["functions"])

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, (self._loaded,)


# For `help`, and so that pickles do not depend on the package's layout.
Kernel.__module__ = Module.__module__ = "lanewise"
