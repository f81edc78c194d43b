"""From source and options to loaded code, here or in a sandbox."""

import ctypes
import functools
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy

from . import _native
from ._error import Error

Settings = tuple[tuple[str, str], ...]

_engine = _native.Engine()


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


def settings_of(options: Mapping[str, object]) -> Settings:
    return tuple(
        (name.replace("_", "-"), text) for name, value in options.items() for text in _texts(value)
    )


def _address_of(name: str, symbol: Any) -> int:
    """Of a number, a kernel, Numba's cfunc, a NumPy array, or what ctypes has made."""
    address = getattr(symbol, "address", symbol)
    if isinstance(address, int) and 0 < address < 1 << 64:
        return address
    if isinstance(symbol, numpy.ndarray) and symbol.flags.c_contiguous:
        return int(symbol.ctypes.data)
    try:
        if callable(symbol) or isinstance(symbol, ctypes.c_void_p):
            return ctypes.cast(symbol, ctypes.c_void_p).value or 0
        return ctypes.addressof(symbol)
    except (TypeError, ctypes.ArgumentError):
        raise Error(
            f"the symbol '{name}' has no address; give a ctypes function or variable, a contiguous "
            "array, a kernel or an address"
        ) from None


@dataclass(frozen=True)
class Sandbox:
    """Limits for kernels that are not trusted: in seconds, and in bytes.

    Each compile and each call has a confined process of its own, so a crash is an `Error`.
    """

    compile_timeout: float = 10
    run_timeout: float = 10
    compile_memory: int = 1 << 30
    run_memory: int = 256 << 20
    max_threads: int = 1
    #: Lets a source include any file that this process can read.
    reads_files: bool = False

    def interrupt(self) -> None:
        """Ends the compiles and calls that other threads have under way, with these limits."""
        _workers(self).interrupt()


@functools.cache
def _workers(limits: Sandbox) -> _native.Sandbox:
    times = round(1000 * limits.compile_timeout), round(1000 * limits.run_timeout)
    return _native.Sandbox(
        *times, limits.compile_memory, limits.run_memory, limits.max_threads, limits.reads_files
    )


@dataclass(frozen=True)
class Order:
    """All that a module is compiled from."""

    source: bytes
    settings: Settings
    imports: Sequence["Loaded"] = ()
    symbols: Mapping[str, object] = field(default_factory=dict)
    sandbox: Sandbox | None = None

    def engine(self) -> _native.Engine:
        engine = _native.Engine() if self.symbols else _engine
        for name, symbol in self.symbols.items():
            engine.register(name, _address_of(name, symbol))
        return engine

    def with_options(self, **options: object) -> "Order":
        return replace(self, settings=self.settings + settings_of(options))

    def load(self) -> "Loaded":
        if self.sandbox is None:
            imports = [each.in_process("be imported") for each in self.imports]
            return Loaded(self, self.engine().compile(self.source, self.settings, imports))
        if self.imports or self.symbols:
            raise Error("a sandbox has no imports or symbols; put them in the source", "bad_option")
        return Loaded(self, _workers(self.sandbox).compile(self.source, self.settings))


def source_bytes(source: str | bytes | os.PathLike[str]) -> tuple[bytes, Settings]:
    """The text, and for a file its name."""
    if not isinstance(source, os.PathLike):
        return source.encode() if isinstance(source, str) else bytes(source), ()
    try:
        with open(source, "rb") as file:
            return file.read(), (("source-name", os.fspath(source)),)
    except OSError as error:
        raise Error(f"cannot read '{source}': {error.strerror}", "file_error") from error


def restore(source: bytes, settings: Settings, imports: Any, sandbox: Sandbox | None) -> "Loaded":
    """Pickles name this function. A worker gets a module with each task, and compiles it once."""
    return Order(source, (("cache", "memory"), *settings), imports, sandbox=sandbox).load()


class Loaded:
    """What a module and its kernels share."""

    def __init__(self, order: Order, code: _native.Code | _native.SandboxedCode) -> None:
        self.order = order
        self.code = code
        self._report: dict[str, Any] = json.loads(code.report())
        self._is_tiered = ("effort", "tiered") in order.settings

    @property
    def report(self) -> dict[str, Any]:
        if self._is_tiered:
            self._report = json.loads(self.code.report())
        return self._report

    def in_process(self, purpose: str) -> _native.Code:
        if not isinstance(self.code, _native.Code):
            raise Error(f"code in a sandbox cannot {purpose}; compile it without one")
        return self.code

    def __reduce__(self) -> tuple[object, ...]:
        order = self.order
        if order.symbols:
            raise TypeError("a module with symbols of this process cannot be pickled")
        return restore, (order.source, order.settings, order.imports, order.sandbox)
