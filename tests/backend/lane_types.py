"""C's number types, and the values that a kernel has computed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    # "i", "u" or "f".
    kind: str
    bits: int

    def __str__(self) -> str:
        return f"{self.kind}{self.bits}"

    @property
    def is_float(self) -> bool:
        return self.kind == "f"

    @property
    def is_signed(self) -> bool:
        return self.kind == "i"

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def high(self) -> int:
        return self.low + (1 << self.bits) - 1

    @property
    def unsigned(self) -> "Type":
        return Type("u", self.bits)

    @property
    def signed(self) -> "Type":
        return Type("i", self.bits)

    @property
    def wrapping(self) -> "Type":
        """A type in which C neither promotes this one's values nor minds their overflow."""
        return Type("u", max(self.bits, 32))

    def literal(self, number: int) -> str:
        return f"({self}){number % (1 << min(self.bits, 64)):#x}ull"


INTEGERS = [Type(kind, bits) for bits in (8, 16, 32, 64) for kind in "iu"]
FLOATS = [Type("f", 32), Type("f", 64)]


@dataclass(frozen=True)
class Value:
    text: str
    type: Type

    def __str__(self) -> str:
        return self.text
