"""Scalar idioms that the back end has rules for. Each makes a new value from one, with no undefined
behaviour, and often misses its usual constants by a little, to try the edges of those rules."""

from collections.abc import Callable

from body import Body
from lane_types import FLOATS, INTEGERS, Type, Value

Idiom = Callable[[Body, Value], Value]


def wider(body: Body, type: Type) -> Type:
    """A type that holds any sum or product of two such values."""
    choices = [bits for bits in (16, 32, 64) if bits >= 2 * type.bits] or [128]
    return Type(type.kind, body.among(choices))


def near(body: Body, number: int) -> int:
    return number + body.pick(-1, 1) if body.chance(0.15) else number


def clamped(body: Body, x: Value, low: int, high: int) -> str:
    lower, upper = x.type.literal(max(low, x.type.low)), x.type.literal(min(high, x.type.high))
    return body.pick(f"{x} < {lower} ? {lower} : {x} > {upper} ? {upper} : {x}",
                     f"MIN(MAX({x}, {lower}), {upper})", f"MAX(MIN({x}, {upper}), {lower})")


def bit_logic(body: Body, x: Value) -> Value:
    def leaf(text: str) -> str:
        return body.pick("", "", "~") + text

    text = leaf(str(x))
    for _ in range(body.between(1, 3)):
        sides = [text, leaf(body.operand(x))]
        body.random.shuffle(sides)
        text = leaf(f"({sides[0]} {body.pick('&', '|', '^')} {sides[1]})")
    return body.let(x.type, text)


def merge(body: Body, x: Value) -> Value:
    y, u = body.other(x), x.type.wrapping
    c = body.constant(x.type) if body.chance(0.8) else str(body.other(x))
    k = body.count(x.type.bits)
    return body.let(x.type, body.pick(
        f"({x} & ~{c}) | ({y} & {c})", f"({y} & {c}) | ({x} & ~{c})", f"{x} ^ (({x} ^ {y}) & {c})",
        f"({u})({x} & ~{c}) + ({u})({y} & {c})", f"({x} | {c}) & ({y} | ~{c})",
        f"({u}){x} >> {k} << {k} | ({y} & ((({u})1 << {k}) - 1))"))


def arithmetic(body: Body, x: Value) -> Value:
    u = x.type.wrapping
    return body.let(x.type, f"({u}){x} {body.pick('+', '-', '*')} ({u}){body.operand(x)}")


def shift(body: Body, x: Value) -> Value:
    bits, u, w = x.type.bits, x.type.unsigned, x.type.wrapping
    k = str(body.count(bits)) if body.chance(0.6) else f"({body.other(x)} & {bits - 1})"
    low = x if body.chance(0.5) else body.other(x)
    return body.let(x.type, body.pick(
        f"({w}){x} << {k}", f"{x} >> {k}", f"({x.type.signed})(({w}){x} << {k}) >> {k}",
        f"({w}){x} << {k} | ({u}){low} >> 1 >> ({bits - 1} - {k})",
        f"({u}){x} >> {k} | ({w}){x} << (-{k} & {bits - 1})"))


def count_bits(body: Body, x: Value) -> Value:
    bits = x.type.bits
    u, suffix = f"({x.type.unsigned}){x}", "ll" if bits == 64 else ""
    return body.let(x.type, body.pick(
        f"__builtin_popcount{suffix}({u})", f"__builtin_parity{suffix}({u})",
        f"{x} ? __builtin_clz{suffix}({u}) - {max(32 - bits, 0)} : {near(body, bits)}",
        f"{x} ? __builtin_ctz{suffix}({u}) : {near(body, bits)}",
        f"__builtin_bswap{max(bits, 16)}({u})", f"{u} & -({x.type.wrapping}){x}"))


def extreme(body: Body, x: Value) -> Value:
    y, u = body.operand(x), x.type.wrapping
    return body.let(x.type, body.pick(
        f"MIN({x}, {y})", f"MAX({x}, {y})", f"{x} < 0 ? -({u}){x} : ({u}){x}",
        f"{x} > {y} ? ({u}){x} - ({u}){y} : ({u}){y} - ({u}){x}",
        f"{x} > {y} ? ({u}){x} - ({u}){y} : 0", f"({x} > {y}) - ({x} < {y})",
        f"-({x} {body.relation()} {y})"))


def convert(body: Body, x: Value) -> Value:
    return body.let(body.among(INTEGERS), str(x))


def saturate(body: Body, x: Value) -> Value:
    to = body.among([type for type in INTEGERS if type.bits <= x.type.bits])
    limited = body.let(x.type, clamped(body, x, near(body, to.low), near(body, to.high)))
    return body.let(to, str(limited))


def saturating_sum(body: Body, x: Value) -> Value:
    y, type = body.operand(x), x.type
    if type.bits == 64 or body.chance(0.3):
        name = body.pick("add", "sub")
        limit = type.literal(type.high if name == "add" else 0)
        if type.is_signed:
            limit = f"({x} < 0 ? {type.literal(type.low)} : {type.literal(type.high)})"
        return body.let(type, f"({{ {type} r; __builtin_{name}_overflow({x}, {y}, &r) ? "
                        f"{limit} : r; }})")
    wide = wider(body, type).signed
    total = body.let(wide, f"({wide}){x} {body.pick('+', '-')} {y}")
    return body.let(type, clamped(body, total, near(body, type.low), near(body, type.high)))


def average(body: Body, x: Value) -> Value:
    y, wide, u = body.operand(x), wider(body, x.type), x.type.wrapping
    return body.let(x.type, body.pick(
        f"(({wide}){x} + {y} + {body.pick(0, 1, 1, 2)}) >> {body.pick(1, 1, 1, 2)}",
        f"({u})({x} & {y}) + ({u})(({x} ^ {y}) >> 1)",
        f"({u})({x} | {y}) - ({u})(({x} ^ {y}) >> 1)"))


def product(body: Body, x: Value, wide: Type) -> str:
    y = body.operand(x) if body.chance(0.8) else body.input(Type(body.pick("i", "u"), x.type.bits))
    is_exact = not isinstance(y, Value) or y.type == x.type
    return f"({wide})(({wide if is_exact else wide.wrapping}){x} * {y})"


def high_product(body: Body, x: Value) -> Value:
    if body.chance(0.5):
        x = body.let(Type(body.pick("i", "i", "u"), 16), str(x))
    wide = wider(body, x.type)
    k = body.pick(x.type.bits, x.type.bits - 1, wide.bits // 2, body.count(wide.bits))
    text = product(body, x, wide)
    if body.chance(0.3):
        text = f"({wide})({text} + (({wide.wrapping})1 << {k - 1}))"
    return body.let(x.type if body.chance(0.7) else body.among(INTEGERS), f"{text} >> {k}")


def dot(body: Body, x: Value) -> Value:
    narrow = Type(body.pick("i", "u"), body.pick(8, 16))
    wide = Type(narrow.kind if narrow.bits == 16 else "i", body.pick(32, 32, 64))
    terms = [product(body, body.input(narrow), wide) for _ in range(body.pick(2, 2, 3, 4))]
    terms += [str(x)] * body.between(0, 1)
    total = body.let(wide, " + ".join(f"({wide.wrapping}){term}" for term in terms))
    return saturate(body, total) if body.chance(0.4) else total


def divide(body: Body, x: Value) -> Value:
    divisor = min(max(body.bit_pattern(x.type.bits), 2), x.type.high)
    by = x.type.literal(-divisor if x.type.is_signed and body.chance(0.3) else divisor)
    if body.chance(0.25):
        by = f"(({body.other(x)} & {x.type.literal(x.type.high)}) | 1)"
    return body.let(x.type, f"{x} {body.pick('/', '%')} {by}" + body.pick("", "", "", " == 0"))


def overflow(body: Body, x: Value) -> Value:
    name, y = body.pick("add", "sub", "mul"), body.operand(x)
    result = x.type if body.chance(0.7) else body.among(INTEGERS)
    return body.let(x.type, f"({{ {result} r; __builtin_{name}_overflow({x}, {y}, &r) ? "
                    f"{body.constant(result)} : r; }})")


def odd_width(body: Body, x: Value) -> Value:
    bits = body.among([bits for bits in (3, 5, 6, 7, 9, 12, 15, 17, 24, 31, 33, 40, 48, 63)
                       if bits < 2 * x.type.bits])

    def cut(text: str) -> str:
        return f"BITS({bits}, {text})"

    v, w, k = cut(str(x)), cut(body.operand(x)), body.between(1, bits - 1)
    up, down, ones = cut(f"{v} << {k}"), cut(f"{v} >> {k}"), (1 << bits) - 1
    rotated = cut(f"{up} | {cut(f'{v} >> {bits - k}')}")
    return body.let(x.type, body.pick(
        cut(f"{v} {body.pick('+', '-', '*', '^')} {w}"), rotated, f"{rotated} == {v}",
        f"{up} == {cut(f'{v} & {cut(hex(ones >> k << k))}')}",
        f"{down} != {cut(f'{v} & {cut(hex(ones >> k))}')}", f"{v} {body.relation()} {w}",
        f"{cut(f'{v} + {w}')} < {v} ? {cut(hex(ones))} : {cut(f'{v} + {w}')}",
        f"SIGNED_BITS({bits}, {x}) >> {k}", f"SIGNED_BITS({bits}, {x}) < SIGNED_BITS({bits}, {w})"))


def to_float(body: Body, x: Value) -> Value:
    return body.let(body.among(FLOATS), str(x))


def float_work(body: Body, x: Value) -> Value:
    y, suffix = body.operand(x), "f" if x.type.bits == 32 else ""
    # The sign of a computed NaN is open, and so only an input lends its sign.
    return body.let(x.type, body.pick(
        f"{x} {body.pick('+', '-', '*', '/')} {y}", f"MIN({x}, {y})", f"MAX({x}, {y})", f"-{x}",
        f"{x} {body.relation()} {y} ? {y} : {x}", f"{x} != {x} ? {y} : {x}",
        f"__builtin_copysign{suffix}({x}, {body.input(x.type)})",
        f"__builtin_{body.pick('fabs', 'sqrt', 'floor', 'ceil', 'trunc', 'round')}{suffix}({x})"))


def from_float(body: Body, x: Value) -> Value:
    to = body.among(INTEGERS + FLOATS)
    if to.is_float:
        return body.let(to, str(x))
    low, past = f"({x.type}){float(to.low)}", f"({x.type}){float(to.high + 1)}"
    return body.let(to, body.pick(
        f"{x} >= {low} && {x} < {past} ? ({to}){x} : {body.constant(to)}",
        f"{x} != {x} ? 0 : {x} <= {low} ? {to.literal(to.low)} : {x} >= {past} ? "
        f"{to.literal(to.high)} : ({to}){x}",
        f"{x} {body.relation()} {body.operand(x)}"))


def masked(body: Body, x: Value) -> Value:
    """Another idiom in just some lanes. Its result is of the same type."""
    keeps_type: list[Idiom] = [merge, merge, bit_logic, bit_logic, arithmetic, shift, extreme,
                               average, saturating_sum, count_bits]
    result = (float_work if x.type.is_float else body.among(keeps_type))(body, x)
    other = body.pick(str(x), str(x), str(x), f"({x.type})0", body.operand(x))
    return body.let(x.type, f"{body.condition()} ? {result} : {other}")


def masked_read(body: Body, x: Value) -> Value:
    condition = body.condition()
    for _ in range(body.between(1, 2)):
        other = body.pick(str(x), body.constant(x.type), f"({x.type})0")
        loaded = body.let(x.type, f"{condition} ? ({x.type})({body.read(x.type)}) : {other}")
        x = body.let(x.type, f"{x} + {loaded}" if x.type.is_float else f"{x} ^ {loaded}")
    return x


INTEGER_IDIOMS: list[Idiom] = [
    bit_logic, merge, arithmetic, shift, shift, count_bits, extreme, convert, convert, saturate,
    saturate, saturating_sum, average, high_product, high_product, dot, divide, overflow, odd_width,
    to_float, masked, masked, masked, masked, masked_read, masked_read]
FLOAT_IDIOMS: list[Idiom] = [float_work, float_work, from_float, from_float, masked, masked_read]


def apply_idiom(body: Body, x: Value) -> Value:
    return body.among(FLOAT_IDIOMS if x.type.is_float else INTEGER_IDIOMS)(body, x)
