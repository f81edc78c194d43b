"""The work that a kernel does on each element. Bounds are tracked, so that nothing overflows."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .draft import F32, F64, I16, I32, U8, Draft, Element


@dataclass(frozen=True)
class Value:
    """A C expression in the working type of `element`, and a bound on its magnitude."""

    text: str
    element: Element
    bound: float


# A statement on v, with a second operand y and a run-time gain of at most 256. The function gives
# the new bound of v from the old one and that of y. A float's $1.5 gets its type's suffix.
Step = tuple[str, Callable[[float, float], float]]

SIGNED_STEPS: tuple[Step, ...] = (
    ("v += y;", lambda v, y: v + y),
    ("v -= y;", lambda v, y: v + y),
    ("v = (v + y + 1) >> 1;", lambda v, y: v + y + 1),
    ("v = (3 * v + y + 2) >> 2;", lambda v, y: 3 * v + y + 2),
    ("v = (v * gain + 128) >> 8;", lambda v, y: v * 256 + 128),
    ("v = (v * gain + y * (256 - gain)) >> 8;", lambda v, y: (v + y) * 256),
    ("v = (v * y + 127) / 255;", lambda v, y: v * y + 127),
    ("v = (v * y + 16384) >> 15;", lambda v, y: v * y + 16384),
    ("v = v > y ? v - y : y - v;", lambda v, y: v + y),
    ("v = v < y ? v : y;", max),
    ("if (y > v) v = y;", max),
    ("v = v < 0 ? -v : v;", lambda v, y: v),
    ("v += gain;", lambda v, y: v + 256),
    ("v = v * 5 - 16;", lambda v, y: v * 5 + 16),
    ("v /= 3;", lambda v, y: v),
    ("v = (v + 5) / 10;", lambda v, y: v + 5),
    ("v >>= gain & 3;", lambda v, y: v),
    ("v = v > gain ? v - gain : v < -gain ? v + gain : 0;", lambda v, y: v),
    ("v = v > gain ? 255 : 0;", lambda v, y: 255),
    ("v = y < 0 ? -v : v;", lambda v, y: v),
    ("v &= 0xf8;", lambda v, y: 255),
    ("v ^= y;", lambda v, y: 2 * max(v, y)),
)
WRAPPING_STEPS: tuple[Step, ...] = tuple((text, max) for text in (
    "v += y;", "v ^= y;", "v ^= v >> 15;", "v *= 0x2c1b3c6du;", "v = v * 31 + y;",
    "v = v << 7 | v >> (8 * sizeof v - 7);", "v = (v & 0xff00ff) << 8 | (v >> 8 & 0xff00ff);",
    "v %= 1000;", "v = v < y ? v : y;", "v = v + y < v ? 0xffffffffu : v + y;",
    "v = (v >> 1) ^ -(v & 1);", "v = (v >> (gain & 7)) & 0x3ff;", "v = __builtin_popcountll(v);",
))
FLOAT_STEPS: tuple[Step, ...] = tuple((text, max) for text in (
    "v += y;", "v *= y;", "v *= gain;", "v = v * gain + y;", "v += (y - v) * gain;",
    "v = v * v + y * y;", "v = __builtin_sqrt@(v * v + y * y);", "v /= $1.0 + __builtin_fabs@(v);",
    "v = y / (v * v + $0.5);", "v = v > $0.0 ? v : $0.125 * v;", "v = v < y ? v : y;",
    "if (v > gain) v = gain;", "v = v < -$0.5 ? -$0.5 : v > $0.5 ? $0.5 : v;",
    "v = ((v * $0.25 - $0.5) * v + $1.5) * v + $0.125;", "v -= __builtin_floor@(v);",
    "v = __builtin_fabs@(v - y);", "v = __builtin_fmax@(v, y);", "v = v * 0.3 + 0.1;",
))
FULL_RANGE = {"uint8_t": (0, 255), "int8_t": (-128, 127), "int16_t": (-32768, 32767),
              "uint16_t": (0, 65535)}


def loaded(text: str, element: Element) -> Value:
    return Value(text, element, max(-element.low, element.high))


def _statements(draft: Draft, label: str, x: Value, count: int) -> tuple[list[str], float]:
    element, bound, lines = x.element, x.bound, []
    for number in range(count):
        where = f"{label} step {number}"
        if not draft.pick(where, (False, True, True, True, True, True, True, True)):
            continue
        signed = element.work.startswith("int")
        steps = FLOAT_STEPS if element.is_float else SIGNED_STEPS if signed else WRAPPING_STEPS
        text, grow = draft.pick(f"{where} kind", steps)
        peak = grow(bound, loaded("", element).bound)
        if signed and peak >= (2**30 if element.work == "int" else 2**62):
            continue
        shifts = (bits for bits in (15, 8, 2, 1) if f") >> {bits};" in text)
        bound = peak / 2 ** next(shifts, 0) + 1 if signed else peak
        suffix = "f" * (element.work == "float")
        lines.append(re.sub(r"\$([\d.]+)", rf"\g<1>{suffix}", text.replace("@", suffix)))
    return lines, bound


def process(draft: Draft, x: Value, y: Callable[[], str], name: str = "v", label: str = "work",
            most: int = 4) -> Value:
    """Declares `name` as a few steps of work on `x`, written out or in a `static inline` function.
    `y` gives a second operand of the same element, and is called only if a step needs one."""
    element, work = x.element, x.element.work
    in_function = draft.one_in(f"{label} in a function", 5)
    counts = [*range(1, most + 1), *[12, 24] * (in_function and most > 2)]
    lines, bound = _statements(draft, label, x, draft.pick(f"{label} steps", counts))
    words = set(re.findall(r"\w+", " ".join(lines)))
    operands = {"y": y()} if "y" in words else {}
    if "gain" in words:
        operands["gain"] = draft.scalar("gain", work, 0.75 if element.is_float else 77)
    if in_function and lines:
        function = f"{draft.name}_{label}"
        parameters = ", ".join(f"{work} {parameter}" for parameter in ["v", *operands])
        body = "".join(f"  {line}\n" for line in lines)
        definition = f"static inline {work} {function}({parameters}) {{\n{body}  return v;\n}}\n"
        if definition not in draft.definitions:
            draft.definitions.append(definition)
        draft.add(f"{work} {name} = {function}({', '.join([x.text, *operands.values()])});")
    else:
        second = f", {name}_with = {operands['y']}" if "y" in operands else ""
        draft.add(f"{work} {name} = {x.text}{second};")
        draft.add(*(re.sub(r"\by\b", f"{name}_with", re.sub(r"\bv\b", name, line))
                    for line in lines))
    return Value(name, element, bound)


def result_element(draft: Draft, element: Element) -> Element:
    """Usually the same type; sometimes a conversion that formats often call for."""
    others = {"float": (I16, U8, F64), "double": (F32,), "int": (U8, I16, I32, F32)}
    choices = others.get(element.work, ())
    return draft.pick("result type", [element] * (2 * len(choices) + 1) + list(choices))


def store(draft: Draft, place: str, element: Element, value: Value) -> None:
    """Stores a named value, with the rounding and clamping that its new type needs."""
    v, source = value.text, value.element
    if element.is_float and not source.is_float:
        draft.add(f"{place} = {v} * {element.literal(1 / 256)};")
    elif source.is_float and not element.is_float:
        low, high = (source.literal(end) for end in FULL_RANGE[element.name])
        draft.add(f"{v} *= {high};", f"{v} = {v} < {low} ? {low} : {v} > {high} ? {high} : {v};")
        half = source.literal(0.5)
        rounded = draft.pick("rounding", (v, f"{v} + ({v} < 0 ? -{half} : {half})",
                                          f"__builtin_rint{'f' * (source == F32)}({v})"))
        draft.add(f"{place} = ({element.name})({rounded});")
    elif element.name in FULL_RANGE:
        least, most = FULL_RANGE[element.name]
        clamp = draft.pick("clamp", ("none", "none", "choice", "choice", "tests"))
        if clamp == "tests":
            draft.add(f"if ({v} > {most}) {v} = {most};", f"if ({v} < {least}) {v} = {least};")
        if clamp == "choice":
            v = f"({v} < {least} ? {least} : {v} > {most} ? {most} : {v})"
        draft.add(f"{place} = ({element.name}){v};")
    else:
        draft.add(f"{place} = {v};")


def weighted_sum(element: Element, terms: list[str], weights: list[int]) -> Value:
    """A filter whose weights are scaled to sum to about 1."""
    shift = max(1, (abs(sum(weights)) - 1).bit_length())
    text = " + ".join(term if w == 1 else f"{w} * {term}" for term, w in zip(terms, weights))
    text = text.replace("+ -1 * ", "- ").replace("+ -", "- ")
    bound = loaded("", element).bound * sum(abs(w) for w in weights) / 2**shift + 1
    if element.is_float:
        return Value(f"({text}) * {element.literal(2**-shift)}", element, bound)
    return Value(f"({text} + {1 << shift - 1}) >> {shift}", element, bound)


def sum_type(element: Element) -> str:
    """A type that holds a short sum of products."""
    return element.work if element.is_float or element.high < 5000 else "int64_t"
