"""Random kernels that are aimed at LLVM's back end: short chains of its idioms, in loops, in
straight lines and on vector types, over arrays, records and bit-fields."""

import random
from dataclasses import dataclass

from body import Body
from idioms import apply_idiom, masked, masked_read
from lane_types import FLOATS, INTEGERS, Type, Value
from vector_types import Vectors

# As in driver.h.
MOST_ARRAYS = 24


@dataclass
class Array:
    """A parameter. It has `stride` elements for each step of the kernel."""

    element: str
    # Of the numbers in an element, for the driver to fill and compare them.
    lanes: Type
    stride: int = 1
    is_written: bool = False


@dataclass
class Kernel:
    """Its body is lines of C, so that it can be shrunk."""

    name: str
    declarations: list[str]
    arrays: list[Array]
    lines: list[str]
    # The number of steps, or 0 if that is the parameter `n`.
    steps: int

    def text(self) -> str:
        names = [f"{'' if array.is_written else 'const '}{array.element} *restrict a{index}"
                 for index, array in enumerate(self.arrays)]
        layouts = [f"{{sizeof({array.element}) * {array.stride}, {array.lanes.bits // 8}, "
                   f"{int(array.lanes.is_float)}, {int(array.is_written)}}}"
                   for array in self.arrays]
        head = f"void NAME({self.name})({', '.join(['size_t n', 'u64 p', *names])}) {{"
        return "\n".join([*self.declarations, head, *self.lines, "}",
                          f"DESCRIBE({self.name}, {self.steps}, {', '.join(layouts)})", ""])


class Writer:
    def __init__(self, seed: int) -> None:
        self.name = f"k{seed}"
        self.body = Body(random.Random(seed), self.read)
        self.declarations: list[str] = []
        self.arrays: list[Array] = []
        self.before: list[str] = []
        self.after: list[str] = []
        self.steps = 0
        # Reads that may be repeated at another place in their record, by type.
        self.records: dict[Type, list[str]] = {}

    def array(self, array: Array) -> str:
        self.arrays.append(array)
        return f"a{len(self.arrays) - 1}"

    def record(self, first: Type, is_written: bool) -> list[str]:
        """An array of structs of mixed fields or bit-fields. Gives the fields of element i."""
        body, name = self.body, f"{self.name}_{len(self.arrays)}"
        has_bits = body.chance(0.6)
        fields = []
        for index in range(body.between(2, 4)):
            type = first if body.chance(0.6) else body.among(INTEGERS)
            # GCC computes with a wider bit-field in its own width.
            bits = body.between(1, min(type.bits, 32))
            fields.append(f"{type} f{index}" + has_bits * f" : {bits}")
        packed = "" if has_bits else body.pick("", "", "__attribute__((packed)) ")
        self.declarations.append(f"typedef struct {packed}{{ {'; '.join(fields)}; }} {name};")
        array = self.array(Array(name, first, is_written=is_written))
        return [f"{array}[i].f{index}" for index in range(len(fields))]

    def places(self, type: Type, is_written: bool) -> list[str]:
        """A new array, and the elements in it that belong to step i."""
        body = self.body
        if not type.is_float and body.chance(0.15):
            return self.record(type, is_written)
        stride = body.pick(2, 2, 3, 4) if body.chance(0.2) else 1
        array = self.array(Array(str(type), type, stride, is_written))
        step = f"({self.steps or 'n'} - 1 - i)" if body.chance(0.07) else "i"
        return [f"{array}[{stride} * {step} + {field}]" for field in range(stride)]

    def read(self, type: Type) -> str:
        body = self.body
        if not type.is_float and (body.chance(0.06) or len(self.arrays) > MOST_ARRAYS - 6):
            return body.pick("p", "p >> 32", "i", "p + i")
        known = self.records.get(type, [])
        if known and (len(known) > 1 and body.chance(0.7) or len(self.arrays) > MOST_ARRAYS - 6):
            return body.among(known)
        stored = type if type.is_float or body.chance(0.85) else body.among(INTEGERS)
        self.records[type] = self.places(stored, is_written=False)
        return body.among(self.records[type])

    def write(self, x: Value, form: int) -> None:
        """The forms up to 5 are conditional, or else sums."""
        body = self.body
        if form == 0 and not x.type.is_float:
            total = f"s{len(self.arrays)}"
            type = body.among([each for each in INTEGERS if each.bits >= x.type.bits])
            self.before.append(f"{type} {total} = 0;")
            update = body.pick(f"({type.wrapping}){total} + {x}", f"({type.wrapping}){total} + {x}",
                               f"{total} ^ {x}", f"{total} | {x}", f"MAX({total}, {x})")
            body.lines.append(f"{total} = {update};")
            self.after.append(f"{self.array(Array(str(type), type, 1, True))}[0] = {total};")
        elif form == 1:
            kept, array = f"s{len(self.arrays)}", self.array(Array(str(x.type), x.type, 1, True))
            self.before.append(f"size_t {kept} = 0;")
            condition = body.condition()
            body.lines.append(body.pick(f"if {condition.join('()')} {array}[{kept}++] = {x};",
                                        f"{array}[{kept}] = {x}; {kept} += !!{condition};"))
        elif form == 2:
            # The old value is read ahead of the store, and used after it.
            slot, condition = self.places(x.type, is_written=True)[0], body.condition()
            old = body.let(x.type, f"{condition} ? ({x.type}){slot} : {body.operand(x)}")
            body.lines.append(f"if ({condition}) {slot} = {x};")
            body.lines.append(f"{self.places(x.type, is_written=True)[0]} = {old};")
        else:
            narrows = not x.type.is_float and body.chance(0.25)
            places = self.places(body.among(INTEGERS) if narrows else x.type, is_written=True)
            guard = f"if ({body.condition()}) " if form <= 5 else ""
            alike = [each for each in body.values if each.type.is_float == x.type.is_float]
            for index, place in enumerate(body.random.sample(places, len(places))):
                if index == 0 or body.chance(0.75):
                    body.lines.append(f"{guard}{place} = {body.among(alike) if index else x};")

    def scalar_step(self) -> list[str]:
        body = self.body
        x = body.input(body.among(FLOATS if body.chance(0.1) else INTEGERS))
        for _ in range(body.pick(1, 1, 2, 2, 3)):
            x = apply_idiom(body, x)
        self.write(x, form=body.between(0, 11))
        if body.chance(0.2):
            self.write(body.among(body.values), form=body.between(0, 11))
        return body.lines

    def pragma(self) -> str:
        body = self.body
        if body.chance(0.2):
            return ""
        # Vectors of many registers take long to compile, and only repeat the code of one.
        widest = max(value.type.bits for value in body.values)
        widths = [lanes for lanes in (2, 4, 8, 8, 16, 16, 32, 64) if lanes * widest <= 1024]
        width = self.steps if self.steps in widths else body.among(widths)
        tail = "enable" if body.chance(0.5 if self.steps else 0.25) else "disable"
        return f"LOOP({width}, {body.pick(1, 1, 1, 1, 2)}, {tail})"

    def loop(self) -> list[str]:
        if self.body.chance(0.45):
            self.steps = self.body.pick(8, 16, self.body.between(2, 35), self.body.between(2, 35))
        step = self.scalar_step()
        return [self.pragma(), f"for (size_t i = 0; i < {self.steps or 'n'}; i++) {{", *step, "}"]

    def under_one_mask(self) -> list[str]:
        """Reads and writes share a mask, of which the counter makes some lanes constant."""
        body, width = self.body, self.body.pick(8, 8, 16, 16)
        self.steps = body.pick(width, width, 2 * width, 0)
        x = body.input(Type(body.pick("i", "u"), body.pick(8, 16, 32, 32, 32, 64)))
        tests = [body.counter_test() for _ in range(body.between(1, 2))]
        tests.insert(body.between(0, 1), f"{x} {body.relation()} {body.operand(x)}")
        body.conditions += [f"({body.pick(' && ', ' && ', ' || ').join(tests)})"] * 9
        body.reuse = 0.9
        for _ in range(body.between(1, 2)):
            x = body.pick(masked_read, masked_read, masked)(body, x)
        self.write(x, form=body.between(1, 6))
        return [f"LOOP({width}, {body.pick(1, 1, 2)}, {body.pick('enable', 'disable')})",
                f"for (size_t i = 0; i < {self.steps or 'n'}; i++) {{", *body.lines, "}"]

    def straight_line(self) -> list[str]:
        self.steps = self.body.pick(2, 3, 4, 4, 5, 6, 7, 8, 8, 12, 16)
        step = self.scalar_step()
        return ["UNROLLED", f"for (size_t i = 0; i < {self.steps}; i++) {{", *step, "}"]

    def on_vectors(self) -> list[str]:
        body = self.body
        vectors = Vectors(body, body.pick(2, 4, 4, 8, 8, 16, 16, 32, 64))
        self.steps = body.pick(1, 3)

        def place(type: Type, is_written: bool = False) -> str:
            return self.array(Array(vectors.name_of(type), type, 1, is_written)) + "[i]"

        body.read = place
        type = body.among(vectors.types)
        x = vectors.input(type)
        for _ in range(body.between(1, 4)):
            type, x = vectors.step(type, x)
        target = place(type, is_written=True)
        if body.chance(0.2) and not type.is_float:
            # One lane changes in memory, and the old vector is still read.
            total = self.array(Array("u64", Type("u", 64), 1, True))
            self.before.append(f"{type.wrapping} total = p;")
            body.lines += [f"{type} old = {target}[{vectors.lane()}];",
                           f"{target}[{vectors.lane()}] = {x}[{vectors.lane()}];", "total += old;"]
            self.after.append(f"{total}[0] = total;")
        else:
            body.lines.append(f"{target} = {x};")
        return ["ROLLED", f"for (size_t i = 0; i < {self.steps}; i++) {{", *body.lines, "}"]


def generate(seed: int) -> Kernel:
    writer = Writer(seed)
    shapes = [writer.loop, writer.under_one_mask, writer.straight_line, writer.on_vectors]
    lines = writer.body.random.choices(shapes, weights=[10, 3, 3, 4])[0]()
    return Kernel(writer.name, writer.declarations, writer.arrays,
                  [*writer.before, *lines, *writer.after], writer.steps)
