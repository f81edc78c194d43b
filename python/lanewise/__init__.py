"""Compiles plain C and C++ loops and LLVM IR to vector code, and calls it on NumPy arrays.

    module = lanewise.compile(source, fp="relaxed")
    module.saxpy(a=2, x=x, y=y)
"""

import os
from collections.abc import Iterable, Mapping

import numpy

# In a checkout, liblanewise.so may be a link into the build folder, which has the extension too.
__path__.append(os.path.dirname(os.path.realpath(os.path.join(__path__[0], "liblanewise.so"))))

from . import _native  # noqa: E402
from ._compiler import Loaded, Order, Sandbox, settings_of, source_bytes  # noqa: E402
from ._error import Error  # noqa: E402
from ._module import Kernel, Module  # noqa: E402
from ._ufunc import make_ufunc  # noqa: E402
from ._values import Argument, Values  # noqa: E402

__all__ = ["Argument", "Error", "Kernel", "Module", "Sandbox", "compile", "tune", "ufunc"]
__version__: str = _native.version

Source = str | bytes | os.PathLike[str]
Symbols = Mapping[str, object] | None


def _order(
    source: Source,
    options: Mapping[str, object],
    imports: Iterable[Module] = (),
    symbols: Symbols = None,
    sandbox: Sandbox | bool = False,
) -> Order:
    text, name = source_bytes(source)
    limits = Sandbox() if sandbox is True else sandbox or None
    modules = [each._loaded for each in imports]
    return Order(text, name + settings_of(options), modules, dict(symbols or {}), limits)


def compile(
    source: Source,
    *,
    imports: Iterable[Module] = (),
    symbols: Symbols = None,
    sandbox: Sandbox | bool = False,
    **options: object,
) -> Module:
    """Compiles C, C++, IR text or bitcode, or the file at a `pathlib.Path`.

    The source may use the kernels of `imports`, and the host's `symbols`. Options have their usual
    names, with `_` for `-`: `cpu="x86-64-v3"`, `read_ahead=False`, `const={"k": 3, "taps": taps}`,
    `include=["a", "b"]`.
    """
    return Module(_order(source, options, imports, symbols, sandbox).load())


def ufunc(
    source: Source,
    name: str | None = None,
    *,
    identity: object = None,
    imports: Iterable[Module] = (),
    symbols: Symbols = None,
    **options: object,
) -> numpy.ufunc:
    """Makes a ufunc of a function of numbers. In C++, each of its overloads is a loop.

    `identity` is what `reduce` starts from, or "reorderable". With either, it takes several axes.
    """
    return make_ufunc(_order(source, options, imports, symbols), name, identity)


def tune(
    source: Source,
    kernel: str,
    arguments: Mapping[str, Argument],
    *,
    seconds: float = 1,
    symbols: Symbols = None,
    **options: object,
) -> Module:
    """Times several plans on copies of the arguments, and returns the fastest that is right."""
    order = _order(source, options, symbols=symbols)
    sketch = Kernel(order.with_options(effort="quick", cache="off").load(), kernel)
    values = Values(arguments, sketch._formals)
    budget = max(0, round(1000 * seconds))
    code = order.engine().tune(order.source, order.settings, kernel, values.by_name, budget)
    return Module(Loaded(order, code))
