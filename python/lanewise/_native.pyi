from collections.abc import Mapping, Sequence
from typing import Any

import numpy

_Settings = Sequence[tuple[str, str]]

version: str

class Block:
    @property
    def shape(self) -> list[int]: ...

class SandboxedCode:
    def report(self) -> str: ...
    def declaration(self, kernel: str, /) -> str: ...
    def call(
        self, kernel: str, values: Mapping[str, object], /
    ) -> tuple[Any, dict[str, Block], bytes]: ...

class Code:
    def report(self) -> str: ...
    def declaration(self, kernel: str, /) -> str: ...
    def call(
        self, kernel: str, values: Mapping[str, object], /
    ) -> tuple[Any, dict[str, Block], bytes]: ...
    def wait(self) -> None: ...
    def address(self, kernel: str, /) -> int: ...

class Engine:
    def register(self, name: str, address: int, /) -> None: ...
    def compile(self, source: bytes, settings: _Settings, imports: Sequence[Code], /) -> Code: ...
    def tune(
        self,
        source: bytes,
        settings: _Settings,
        kernel: str,
        values: Mapping[str, object],
        milliseconds: int,
        /,
    ) -> Code: ...

class Sandbox:
    def __init__(
        self,
        compile_milliseconds: int,
        run_milliseconds: int,
        compile_memory: int,
        run_memory: int,
        max_threads: int,
        reads_files: bool,
        /,
    ) -> None: ...
    def interrupt(self) -> None: ...
    def compile(self, source: bytes, settings: _Settings, /) -> SandboxedCode: ...

class Caller:
    def __init__(
        self,
        code: Code | None,
        kernel: str,
        formals: Sequence[tuple[str, bool, bool, object]],
        layouts: Sequence[Sequence[int]],
        /,
    ) -> None: ...
    def __call__(self, /, *positional: object, **named: object) -> Any: ...

def make_ufunc(
    api: object,
    code: Code,
    kept: object,
    name: str,
    help: str,
    rows: Sequence[tuple[str, str, Sequence[object]]],
    identity: object,
    /,
) -> numpy.ufunc: ...
