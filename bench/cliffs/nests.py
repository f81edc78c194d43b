"""Styles of kernel that work on many small things: records, rows, blocks and matrices."""

from .arithmetic import loaded, process, result_element, store, sum_type, weighted_sum
from .draft import F32, F64, I16, I32, SAMPLES, U8, U16, Draft

COUNTS = (500, 256, 1000, 100, 16, 4)


def channels(d: Draft) -> None:
    element = d.pick("type", SAMPLES)
    result = result_element(d, element)
    d.length(COUNTS)
    count, value = d.size("channels", (2, 2, 3, 3, 4, 4, 6, 8))
    length = f"{value}*n"
    d.array("a", element, length)
    form = d.pick("form", ("each", "weights", "to planes", "from planes", "shared", "state"))
    packed, planar = f"i * {count} + c", "c * n + i"
    d.output("out", result, length)
    if form == "state":
        d.add(f"{element.work} last[8] = {{0}};")
    with d.loop(), d.loop("c", count):
        x = loaded(f"a[{planar if form == 'from planes' else packed}]", element)
        at = {"weights": "c", "shared": "i"}.get(form, packed)
        v = process(d, x, lambda: f"{d.array('b', element, length)}[{at}]", most=3)
        if form == "state":
            d.add("last[c] = v = (v + last[c]) / 2;")
        store(d, f"out[{planar if form == 'to planes' else packed}]", result, v)


def records(d: Draft) -> None:
    element = d.pick("type", SAMPLES)
    d.length(COUNTS)
    fields = list("xyzwpqrs"[:d.pick("fields", (2, 3, 3, 4, 4, 5, 6, 8))])
    length, record = f"{len(fields)}*n", f"{d.name}_record"
    d.definitions.append(f"typedef struct {{ {element.name} {', '.join(fields)}; }} {record};\n")
    d.add(f"const {record} *from = (const {record} *){d.array('a', element, length)};")
    form = d.pick("form", ("mix", "all", "some", "swap", "matrix", "spread"))
    d.output("out", element, "n" if form == "mix" else length)
    sources = [f"from[i].{field}" for field in fields]
    if form == "mix":
        with d.loop():
            total = weighted_sum(element, sources[:4], [77, 150, 29, 12][:len(fields)])
            store(d, "out[i]", element, process(d, total, lambda: sources[-1], most=1))
        return
    d.add(f"{record} *to = ({record} *)out;")
    with d.loop():
        for k, field in enumerate(fields[:1 + len(fields) // 3] if form == "some" else fields):
            x = loaded(sources[(2 - k) % len(fields) if form == "swap" else k], element)
            if form == "matrix":
                x = weighted_sum(element, sources[:3], [37 + 9 * k, 64 - 31 * k, 27 + 22 * k])
            if form == "spread":
                x = loaded(f"a[i + {k % 2}]", element)
            label = f"field{k}" if d.one_in("fields differ", 3) else "work"
            value = process(d, x, lambda: sources[-1], f"v{k}", label, most=2)
            store(d, f"to[i].{field}", element, value)


def rows(d: Draft) -> None:
    element = d.pick("type", SAMPLES)
    form = d.pick("form", ("dot", "filter", "distance", "most", "map", "columns", "ragged"))
    d.length((200, 500, 64, 16))
    width, value = d.size("width", (4, 2, 3, 3, 5, 7, 8, 9, 12, 16, 24, 32, 64))
    length, total = f"{value}*n", sum_type(element)
    d.array("a", element, length)
    if form == "map":
        d.output("out", element, length)
        with d.loop("row"), d.loop("k", width):
            at = d.pick("second", ("k", "row"))
            v = process(d, loaded(f"a[row * {width} + k]", element),
                        lambda: f"{d.array('b', element, f'n+{value}')}[{at}]")
            store(d, f"out[row * {width} + k]", element, v)
        return
    d.allow_relaxed(element)
    d.output("out", element if element.is_float else I32, f"n+{value}")
    x = "a[row + k]" if form == "filter" else f"a[row * {width} + k]"
    if form == "columns":
        with d.loop("k", width):
            d.add("out[k] = 0;")
        with d.loop("row"), d.loop("k", width):
            d.add(f"out[k] += {x};")
        return
    if form == "ragged":
        width = f"({d.index}){d.array('sizes', U8, fill=f'rand(1,{value})')}[row]"
    if form != "most":
        d.array("b", element, value)
    with d.loop("row"):
        d.add(f"{total} total = 0;")
        with d.loop("k", width):
            if form == "most":
                d.add(f"if ({x} > total) total = {x};")
            elif form == "distance":
                d.add(f"{total} gap = {x} - b[k];",
                      d.pick("norm", ("total += gap * gap;", "total += gap < 0 ? -gap : gap;")))
            else:
                d.add(f"total += ({total}){x} * b[k];")
        d.add(f"out[row] = total{'' if element.is_float else d.pick('scale', ('', ' >> 8'))};")


def blocks(d: Draft) -> None:
    element = d.pick("type", (I16, U8, U8, U16, I32, F32))
    form = d.pick("form", ("map", "cost", "transpose", "butterfly", "flat"))
    d.length((32, 64, 8, 1))
    if form == "butterfly":
        value = d.pick("side", (4, 8))
        side = str(value)
    else:
        side, value = d.size("side", (4, 4, 8, 8, 16, 2))
    pitch = d.scalar("pitch", d.index, f"{value}*n")
    length, work = f"{value * value}*n", element.work
    d.array("a", element, length)
    d.output("out", I32 if form == "cost" and work == "int" else element, length)
    at = f"row * {pitch} + block * {side} + k"
    packed = f"(block * {side} + row) * {side} + k"
    with d.loop("block"):
        if form == "butterfly":
            d.add(f"{work} t[{side}][{side}];")
            half = value // 2
            passes = (("t[{}][row]", f"a[row * pitch + block * {side} + {{}}]"),
                      (f"out[(block * {side} + row) * {side} + {{}}]", "t[row][{}]"))
            for target, source in passes:
                with d.loop("row", side):
                    for k in range(half):
                        ends = source.format(k), source.format(value - 1 - k)
                        d.add(f"{work} s{k} = {' + '.join(ends)}, d{k} = {' - '.join(ends)};")
                    for k in range(0, half, 2):
                        mixes = (f"s{k} + s{k + 1}", f"3 * d{k} + d{k + 1}", f"s{k} - s{k + 1}",
                                 f"d{k} - 3 * d{k + 1}")
                        d.add(*(f"{target.format(2 * k + j)} = {mix};"
                                for j, mix in enumerate(mixes)))
        elif form in ("cost", "flat"):
            d.allow_relaxed(element)
            d.add(f"{work} total = 0;")
            with d.loop("row", side), d.loop("k", side):
                if form == "cost":
                    d.add(f"{work} gap = a[{at}] - {d.array('b', element, length)}[{packed}];",
                          "total += gap < 0 ? -gap : gap;")
                else:
                    d.add(f"total += a[{at}];")
            if form == "cost":
                d.add("out[block] = total;")
                return
            with d.loop("row", side), d.loop("k", side):
                d.add(f"out[{at}] = total / (int)({side} * {side});")
        else:
            target = f"(block * {side} + k) * {side} + row" if form == "transpose" else at
            second = d.pick("second", (packed, f"row * {side} + k"))
            with d.loop("row", side), d.loop("k", side):
                v = process(d, loaded(f"a[{at}]", element),
                            lambda: f"{d.array('b', element, length)}[{second}]", most=2)
                store(d, f"out[{target}]", element, v)


def matrices(d: Draft) -> None:
    element = d.pick("type", (F32, F32, F64))
    form = d.pick("form", ("transform", "product", "normalize", "complex", "outer"))
    d.length((200, 64, 500, 8))
    d.allow_relaxed(element)
    work = element.work
    if form == "complex":
        for name in "ab":
            d.array(name, element, "2*n")
        d.output("out", element, "2*n")
        real, imaginary = d.pick("layout", (("2 * i", "2 * i + 1"), ("i", "n + i")))
        assign = d.pick("assign", ("=", "+="))
        with d.loop():
            d.add(f"{work} re = a[{real}] * b[{real}] - a[{imaginary}] * b[{imaginary}];",
                  f"{work} im = a[{real}] * b[{imaginary}] + a[{imaginary}] * b[{real}];",
                  f"out[{real}] {assign} re;", f"out[{imaginary}] {assign} im;")
        return
    size, value = d.size("size", (3, 3, 4, 4, 2, 6))
    length = f"{value ** (2 if form in ('product', 'outer') else 1)}*n"
    d.array("a", element, length)
    d.output("out", element, length)
    with d.loop():
        if form == "normalize":
            d.add(f"{work} total = {element.literal(0.001)};")
            with d.loop("k", size):
                d.add(f"total += a[i * {size} + k] * a[i * {size} + k];")
            d.add(f"total = 1 / __builtin_sqrt{'f' * (element == F32)}(total);")
            with d.loop("k", size):
                d.add(f"out[i * {size} + k] = a[i * {size} + k] * total;")
            return
        d.array("b", element, f"{length}+{value * value}")
        row = f"(i * {size} + r) * {size}"
        if form == "transform":
            with d.loop("r", size):
                d.add(f"{work} total = 0;")
                with d.loop("k", size):
                    d.add(f"total += b[r * {size} + k] * a[i * {size} + k];")
                d.add(f"out[i * {size} + r] = total;")
            return
        with d.loop("r", size), d.loop("c", size):
            if form == "outer":
                d.add(f"out[{row} + c] += a[i * {size} + r] * b[i * {size} + c];")
                return
            d.add(f"{work} total = 0;")
            with d.loop("k", size):
                d.add(f"total += a[{row} + k] * b[(i * {size} + k) * {size} + c];")
            d.add(f"out[{row} + c] = total;")
