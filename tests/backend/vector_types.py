"""Kernels that are written with GCC's vector types."""

from body import Body
from lane_types import FLOATS, INTEGERS, Type


class Vectors:
    """A chain of operations on vectors of one length."""

    def __init__(self, body: Body, lanes: int) -> None:
        self.body = body
        self.lanes = lanes
        self.count = 0
        self.types = [type for type in INTEGERS + FLOATS if type.bits * lanes <= 1024]

    def name_of(self, type: Type) -> str:
        return f"VECTOR({type}, {self.lanes})"

    def let(self, type: Type, text: str) -> str:
        self.count += 1
        self.body.lines.append(f"{self.name_of(type)} t{self.count} = {text};")
        return f"t{self.count}"

    def input(self, type: Type) -> str:
        return self.let(type, self.body.read(type))

    def constants(self, type: Type) -> str:
        body = self.body
        period = [body.constant(type) for _ in range(body.pick(1, 1, 2, 4, self.lanes))]
        return self.let(type, "{" + ", ".join((period * self.lanes)[:self.lanes]) + "}")

    def operand(self, type: Type) -> str:
        return self.constants(type) if self.body.chance(0.35) else self.input(type)

    def order(self) -> list[int]:
        """The lanes of a shuffle of two vectors."""
        body, lanes = self.body, self.lanes
        block = min(body.pick(1, 2, 4, 8, 16), lanes)
        start, flip = body.between(0, lanes - 1), body.between(1, lanes - 1)
        starts = [body.between(0, 2 * lanes // block - 1) * block for _ in range(lanes)]
        order = body.pick(
            [k + lanes * body.between(0, 1) for k in range(lanes)],
            [starts[k // block] + k % block for k in range(lanes)],
            [k // 2 for k in range(lanes)],
            [k // 2 + start // block * block // 2 for k in range(lanes)],
            [k // 2 + k % 2 * lanes for k in range(lanes)], [k ^ flip for k in range(lanes)],
            [2 * k + start % 2 for k in range(lanes)], [k + start for k in range(lanes)],
            [k // block * block + (k + start) % block for k in range(lanes)])
        if body.chance(0.2):
            order[body.between(0, lanes - 1)] = body.between(0, 2 * lanes - 1)
        return order

    def shuffled(self, type: Type, x: str, y: str, order: list[int]) -> str:
        return self.let(type, f"__builtin_shufflevector({x}, {y}, {', '.join(map(str, order))})")

    def blend(self, type: Type, mask: str, x: str, y: str) -> str:
        bits = self.name_of(type.signed)
        return self.let(type, f"({self.name_of(type)})((({bits}){x} & {mask}) | "
                        f"(({bits}){y} & ~{mask}))")

    def converted(self, x: str, to: Type) -> str:
        return self.let(to, f"__builtin_convertvector({x}, {self.name_of(to)})")

    def lane_wise(self, type: Type, x: str) -> str:
        body, name, y = self.body, self.name_of(type), self.operand(type)
        if type.is_float:
            return self.let(type, f"{x} {body.pick('+', '-', '*', '/')} {y}")
        u = self.name_of(type.unsigned)
        return self.let(type, body.pick(
            f"({name})(({u}){x} {body.pick('+', '-', '*')} ({u}){y})",
            f"{x} {body.pick('&', '|', '^', '& ~', '| ~')} {y}", f"{x} >> {body.count(type.bits)}",
            f"({name})(({u}){x} << ({u})({y} & {type.bits - 1}))",
            f"{x} >> ({y} & {type.bits - 1})",
            f"({x} & ~{y}) | ({self.input(type)} & {y})", f"{x} / {body.between(2, 100)}",
            f"({name})({x} {body.relation()} {y})"))

    def step(self, type: Type, x: str) -> tuple[Type, str]:
        body, form = self.body, self.body.between(0, 9)
        if form <= 1:
            # The back end moves a shuffle through the operation ahead of it.
            x = self.lane_wise(type, x) if body.chance(0.4) else x
            y = body.pick(x, f"({self.name_of(type)}){{0}}", self.operand(type))
            return type, self.shuffled(type, x, y, self.order())
        if form == 2:
            y = self.operand(type)
            mask = self.let(type.signed, f"{x} {body.relation()} {y}")
            return type, self.blend(type, mask, body.pick(y, self.lane_wise(type, x)), x)
        if form == 3:
            to = body.among([each for each in self.types if each.is_float or not type.is_float])
            return to, self.converted(x, to)
        if form == 4:
            # Neighbours, as horizontal instructions add them.
            y, order = self.input(type), [2 * k for k in range(self.lanes)]
            if body.chance(0.5):
                order = [order[k ^ body.pick(1, 2) % self.lanes] for k in range(self.lanes)]
            left, right = (self.shuffled(type, x, y, [k + odd for k in order]) for odd in (0, 1))
            exact = self.name_of(type if type.is_float else type.unsigned)
            return type, self.let(type, f"({self.name_of(type)})(({exact}){left} "
                                  f"{body.pick('+', '-')} ({exact}){right})")
        if form == 5:
            copy, lane = self.let(type, x), self.lane()
            body.lines.append(f"{copy}[{lane}] = {self.input(type)}[{self.lane()}];")
            return type, copy
        if form == 6 and self.lanes <= 16 and not type.is_float:
            return self.wide_product(x)
        return type, self.lane_wise(type, x)

    def wide_product(self, x: str) -> tuple[Type, str]:
        """Of 16-bit factors: some of its bits, or the sums of its pairs in some order."""
        body = self.body
        short = Type(body.pick("i", "i", "u"), 16)
        wide = Type(short.kind, body.pick(32, 64))
        factors = [self.converted(x, short), self.operand(short)]
        product = self.let(wide, " * ".join(self.converted(each, wide) for each in factors))
        if wide.bits == 64 or body.chance(0.3):
            return short, self.converted(f"{product} >> {body.count(wide.bits)}", short)
        half, flip = self.lanes // 2, body.pick(0, 1, 1, 2)
        order = [2 * ((k ^ flip) % half) for k in range(half)]
        halves = [f"(VECTOR(u32, {half}))__builtin_shufflevector({product}, {product}, "
                  + ", ".join(str(k + odd) for k in order) + ")" for odd in (0, 1)]
        body.lines.append(f"VECTOR(u32, {half}) sums{self.count} = {' + '.join(halves)};")
        sums = f"sums{self.count}"
        return wide.unsigned, self.shuffled(wide.unsigned, sums, sums, list(range(self.lanes)))

    def lane(self) -> str:
        return self.body.pick(str(self.body.between(0, self.lanes - 1)),
                              f"((p >> i % 32) + i) & {self.lanes - 1}")
