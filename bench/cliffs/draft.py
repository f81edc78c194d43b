"""A kernel file under construction, and the choices that shape it."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Element:
    """A type of array element, the type in which C code works on it, and its usual values."""

    name: str
    work: str
    low: int
    high: int

    @property
    def is_float(self) -> bool:
        return self.work in ("float", "double")

    @property
    def fill(self) -> str:
        return "rand(-1.,1.)" if self.is_float else f"rand({self.low},{self.high})"

    def literal(self, value: float) -> str:
        if not self.is_float:
            return str(int(value))
        return f"{float(value)!r}{'f' if self.work == 'float' else ''}"


U8 = Element("uint8_t", "int", 0, 255)
I8 = Element("int8_t", "int", -128, 127)
I16 = Element("int16_t", "int", -32768, 32767)
U16 = Element("uint16_t", "int", 0, 4095)
I32 = Element("int32_t", "int", -100000, 100000)
U32 = Element("uint32_t", "uint32_t", 0, 2**32 - 1)
I64 = Element("int64_t", "int64_t", -(10**9), 10**9)
U64 = Element("uint64_t", "uint64_t", 0, 2**64 - 1)
F32 = Element("float", "float", -1, 1)
F64 = Element("double", "double", -1, 1)

SAMPLES = (I32, U8, U8, U8, I16, I16, U16, F32, F32, F32, F64)
COLUMNS = (*SAMPLES, I32, I8, U32, U32, I64, U64)
LENGTHS = (2000, 1000, 1024, 4096, 1003, 1920, 640, 8000, 256, 100, 64, 33, 16, 7, 3)


class Draft:
    """Each choice has a label, and depends only on that and on the seed. Its first option is the
    plainest, which the labels in `plain` get. So a kernel can be made simpler one choice at a time,
    and it stays as free of undefined behaviour as any other."""

    def __init__(self, seed: int, plain: frozenset[str]) -> None:
        self.seed, self.plain = seed, plain
        self.fancy: list[str] = []
        self.name = f"k{seed}"
        if plain:
            self.name += f"_{zlib.crc32(' '.join(sorted(plain)).encode()):08x}"
        self.result = "void"
        self.relaxed = False
        self.clauses: list[str] = []
        self.scalars: dict[str, str] = {}
        self.pointers: dict[str, str] = {}
        self.definitions: list[str] = []
        self.lines: list[str] = []
        self.depth = 1
        self.index = self.pick("index", ("size_t", "int", "int", "size_t", "unsigned", "ptrdiff_t"))
        self.restrict = self.pick("restrict", ("restrict ", ""))

    def pick(self, label: str, options: Sequence[T]) -> T:
        if label in self.plain:
            return options[0]
        choice = Random(f"{self.seed} {label}").choice(options)
        if choice != options[0] and label not in self.fancy:
            self.fancy.append(label)
        return choice

    def one_in(self, label: str, odds: int) -> bool:
        return self.pick(label, [False] * (odds - 1) + [True])

    def allow_relaxed(self, element: Element) -> None:
        self.relaxed = element.is_float and self.one_in("relaxed", 2)

    def scalar(self, name: str, ctype: str, value: object) -> str:
        if name not in self.scalars:
            self.scalars[name] = f"{ctype} {name}"
            self.clauses.append(f"{name}={value}")
        return name

    def length(self, lengths: Sequence[int] = LENGTHS, runs_all: bool = True) -> int:
        """Declares `n`. `runs_all` says that the outermost loop runs that many times."""
        n = self.pick("n", lengths)
        self.scalar("n", self.index, n)
        if runs_all:
            self.clauses.append(f"trips={n}")
        return n

    def size(self, name: str, values: Sequence[int]) -> tuple[str, int]:
        """A small size, either written in the source or given at run time."""
        value = self.pick(name, values)
        if self.pick(f"{name} is given", (False, False, False, True, True)):
            return self.scalar(name, self.index, value), value
        return str(value), value

    def array(self, name: str, element: Element, length: object = "n", fill: str = "",
              const: bool = True) -> str:
        """Arrays have room to spare, as those from an allocator do."""
        if name not in self.pointers:
            self.pointers[name] = f"{'const ' * const}{element.name} *{self.restrict}{name}"
            self.clauses.append(f"{name}[{length}+64]={fill or element.fill}")
        return name

    def output(self, name: str, element: Element, length: object = "n") -> str:
        return self.array(name, element, length, "0", const=False)

    def add(self, *lines: str) -> None:
        self.lines += ["  " * self.depth + line for line in lines]

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.add(head + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.add("}")

    @contextmanager
    def loop(self, counter: str = "i", end: object = "n", start: object = 0) -> Iterator[None]:
        with self.block(f"for ({self.index} {counter} = {start}; {counter} < {end}; {counter}++)"):
            yield

    def finish(self, ctype: str, value: str) -> None:
        self.result = ctype
        self.add(f"return {value};")

    def text(self, style: str) -> str:
        parameters = ", ".join([*self.scalars.values(), *self.pointers.values()])
        code = [*self.definitions, f"{self.result} {self.name}({parameters}) {{", *self.lines, "}"]
        head = [f"// Generated from seed {self.seed}, in the style '{style}'.",
                f"// args: {'; '.join(self.clauses)}", "// overlap: never"]
        head += ["// fp: relaxed"] * self.relaxed
        head += ["#include <stddef.h>", "#include <stdint.h>", ""]
        return "\n".join(head + code) + "\n"
