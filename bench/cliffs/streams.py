"""Styles of kernel that make one pass over their arrays.

No kernel reads what an earlier call wrote, except to add to it where that changes no branch and no
float leaves the normal range. So every call takes the same time.
"""

from .arithmetic import Value, loaded, process, result_element, store, weighted_sum
from .draft import COLUMNS, F32, F64, I16, I32, I64, SAMPLES, U8, U16, U32, Draft, Element


def _work(d: Draft, element: Element, at: str = "i", length: str = "n", most: int = 4) -> Value:
    x = loaded(f"{d.array('a', element, length)}[{at}]", element)
    return process(d, x, lambda: f"{d.array('b', element, length)}[{at}]", most=most)


def elementwise(d: Draft) -> None:
    element = d.pick("type", COLUMNS)
    result = result_element(d, element)
    d.length()
    d.output("out", result)
    form = d.pick("form", ("index", "index", "index", "pointers", "backward", "mirror", "two"))
    if form == "pointers":
        d.array("a", element)
        with d.block(d.pick("walk", ("while (n--)", f"for (const {element.name} *end = a + n; "
                                     "a < end;)"))):
            value = process(d, loaded("*a++", element), lambda: f"*{d.array('b', element)}++")
            store(d, "*out++", result, value)
        return
    with d.block(f"for ({d.index} i = n; i-- > 0;)") if form == "backward" else d.loop():
        value = _work(d, element, "n - 1 - i" if form == "mirror" else "i")
        if result.is_float and element.is_float and d.one_in("accumulates", 3):
            d.add("out[i] += v;")
        else:
            store(d, "out[i]", result, value)
        if form == "two":
            other = process(d, loaded("a[i]", element), lambda: f"{d.array('b', element)}[i]",
                            "w", "side")
            store(d, f"{d.output('side', element)}[i]", element, other)


def stride(d: Draft) -> None:
    element = d.pick("type", SAMPLES)
    form = d.pick("form", ("source", "both", "counter", "pointers", "constant", "fraction"))
    d.length((2000, 1000, 512, 100, 16), runs_all=form != "counter")
    step = d.pick("step", (1, 1, 1, 1, 1, 2, 3))
    if form == "constant":
        step = d.pick("distance", (2, 3, 4, 8))
    elif form != "fraction":
        d.scalar("step", d.index, step)
    length = f"{step}*n"
    d.output("out", element, length)
    if form == "counter":
        with d.block(f"for ({d.index} i = 0; i < n; i += step)"):
            store(d, "out[i]", element, _work(d, element))
    elif form == "pointers":
        d.array("a", element, length)
        with d.block(f"for ({d.index} i = 0; i < n; i++, a += step, out += step)"):
            value = process(d, loaded("*a", element), lambda: f"{d.array('b', element)}[i]")
            store(d, "*out", element, value)
    elif form == "fraction":
        d.scalar("rate", "uint32_t", d.pick("rate", (65536, 60211, 32768)))
        d.array("a", element)
        d.add("uint32_t position = 0;")
        with d.loop():
            x = loaded("a[position >> 16]", element)
            store(d, "out[i]", element, process(d, x, lambda: "a[(position >> 16) + 1]", most=2))
            d.add("position += rate;")
    else:
        at = f"i * {step}" if form == "constant" else "i * step"
        scatters = form == "both" or (form == "constant" and d.one_in("scatters", 3))
        with d.loop():
            store(d, f"out[{at if scatters else 'i'}]", element, _work(d, element, at, length))


def recurrence(d: Draft) -> None:
    element = d.pick("type", SAMPLES)
    d.length((2000, 1000, 4096, 256, 32))
    form = d.pick("form", ("lag", "lag", "lag", "state", "total", "peak", "previous", "two poles"))
    work, half = element.work, "* " + element.literal(0.5) if element.is_float else "/ 2"
    d.output("out", element)
    if form == "lag":
        lag, _ = d.size("lag", (1, 2, 3, 4, 4, 5, 6, 8, 12, 16, 24, 40))
        back = d.pick("feedback", (f"v + out[i] {half}", "v > out[i] ? v : out[i]",
                                   f"(v + out[i] + out[i + {lag} - 1]) {half} {half}",
                                   *["v + out[i]"] * (element.high < 40000 and work == "int")))
        with d.loop():
            _work(d, element, most=1)
            d.add(f"out[i + {lag}] = {back};")
        return
    d.add(f"{'unsigned' if form == 'total' and work == 'int' else work} state = 0;")
    if form == "two poles":
        d.add(f"{work} older = 0;")
    with d.loop():
        _work(d, element, most=1 if work == "int" else 2)
        d.add(*{
            "state": [f"state += (v - state) {half} {half};", "out[i] = state;"],
            "total": ["state += v;", "out[i] = state;"],
            "peak": [f"state = v > state ? v : state - state {half} {half};", "out[i] = state;"],
            "previous": ["out[i] = v - state;", "state = v;"],
            "two poles": [f"v = v {half} {half} + state {half} - older {half} {half};",
                          "older = state;", "out[i] = state = v;"],
        }[form])


def reduction(d: Draft) -> None:
    element = d.pick("type", COLUMNS)
    d.length()
    work, bar = element.work, element.literal((element.low + element.high) // 2)
    bar += "u" * work.startswith("uint")
    wide = work if element.is_float else d.pick("sum type", ("uint32_t", "int64_t", "uint16_t"))
    wide = "uint64_t" if wide == "int64_t" and work.endswith("64_t") else wide
    kept = d.pick("kept type", (work, element.name))
    kinds = {
        "sum": (wide, "0", "@ += v;"),
        "squares": (wide if element.is_float else "uint64_t", "0",
                    "@ += v * v;" if element.is_float else "@ += (uint64_t)v * v;"),
        "least": (kept, "a[0]", f"@ = ({kept})v < @ ? ({kept})v : @;"),
        "most": (kept, "a[0]", f"if (({kept})v > @) @ = v;"),
        "count": (d.index, "0", f"@ += v > {bar};"),
        "some": (wide, "0", f"if (v > {bar}) @ += v;"),
        "any": ("int", "0", f"@ |= v == {bar};"),
        "where": (d.index, "0", "if (v > @_value) @_value = v, @ = i;"),
    }
    if not element.is_float:
        kinds["hash"] = ("uint32_t", "7", "@ = @ * 33 + v;")
        kinds["bits"] = (element.name, "0", "@ ^= v;")
    chosen = [d.pick(f"kind {k}", list(kinds)) for k in range(d.pick("results", (1, 1, 1, 2, 3)))]
    if set(chosen) <= {"sum", "squares", "least", "most"}:
        d.allow_relaxed(element)
    for k, kind in enumerate(chosen):
        d.add(f"{kinds[kind][0]} r{k} = {kinds[kind][1]};")
        if kind == "where":
            d.add(f"{work} r{k}_value = a[0];")
    with d.loop():
        _work(d, element, most=2)
        d.add(*(kinds[kind][2].replace("@", f"r{k}") for k, kind in enumerate(chosen)))
    for k in range(1, len(chosen)):
        d.add(f"{d.output('out', F64 if element.is_float else I64, 4)}[{k}] = r{k};")
    d.finish(kinds[chosen[0]][0], "r0")


def branch(d: Draft) -> None:
    element = d.pick("type", (*SAMPLES, I64, U32))
    d.length((4000, 2000, 16000, 1000, 200, 24))
    taken = d.pick("odds", ("rand(0,1)", "rand(0,499)==0", "rand(0,499)>0", "0", "rand(0,19)==0",
                            "i//100%2"))
    key = d.pick("key type", (element, U8, I32))
    values = "rand(.6,1.) if {} else rand(-1.,.4)" if key.is_float else \
        "rand(101,120) if {} else rand(0,100)"
    d.array("key", key, fill=values.format(taken))
    test = f"key[i] > {d.scalar('limit', key.name, 0.5 if key.is_float else 100)}"
    form = d.pick("form", ("store", "else", "else", "filter", "skip", "nested", "costly", "rows"))
    counts = form in ("filter", "rows") or d.one_in("counts", 4)
    d.output("out", I32 if form == "rows" else element)
    if counts:
        d.add(f"{d.index} count = 0;")
    with d.loop():
        if d.one_in("work before", 3):
            d.add(f"{d.output('copy', element)}[i] = {d.array('a', element)}[i];")
        if form == "skip":
            d.add(f"if (!({test})) continue;")
        if form == "nested":
            test += f" && {d.array('a', element)}[i] != 0"
        with d.block("" if form == "skip" else f"if ({test})"):
            if form == "rows":
                d.add("out[count] = i;")
            else:
                value = _work(d, element)
                if form == "costly":
                    d.add("v = v / key[i];", f"{d.output('side', element)}[i] = a[i] / key[i];")
                store(d, "out[count]" if form == "filter" else "out[i]", element, value)
            if counts:
                d.add("count++;")
        if form == "else":
            with d.block("else"):
                other = process(d, loaded("a[i]", element), lambda: "a[i + 1]", "w", "other", 2)
                store(d, "out[i]", element, other)
    if counts:
        d.finish(d.index, "count")


def search(d: Draft) -> None:
    element = d.pick("type", (I32, U8, U8, U8, I16, U16, I64, F32, F64))
    form = d.pick("form", ("equal", "above", "mismatch", "either", "copy", "sentinel"))
    hit, miss = ("120.", "rand(1.,99.)") if element.is_float else ("120", "rand(1,99)")
    if d.one_in("many", 2):
        d.length((300, 1000), runs_all=False)
        width = d.pick("width", (8, 16, 32, 64))
        gap = d.pick("gap", (2, 4, 10, 40))
        found = f"rand(1,{gap})==1 or i%{width}=={width - 1}"
        length, end = f"{width}*n", d.scalar("width", d.index, width)
        d.output("out", I32)
    else:
        n = d.length((2000, 4096, 500, 64, 12), runs_all=False)
        found = f"i>={d.pick('place', (n - 1, n // 2, 0, 1, 3, 9))} or i==n-1"
        length, end = "n", "n"
    d.array("a", element, length, f"{hit} if {found} else {miss}")
    if form == "mismatch":
        d.array("b", element, length, f"0 if a[i]=={hit} else a[i]")
    else:
        d.scalar("key", element.name, hit)
    at = "i" if end == "n" else "row * width + i"
    test = {"above": f"a[{at}] >= key", "mismatch": f"a[{at}] != b[{at}]",
            "either": f"a[{at}] == key || a[{at}] == 0"}.get(form, f"a[{at}] == key")

    def scan() -> None:
        d.add(f"{d.index} i = 0;")
        if form == "sentinel":
            d.add(f"while (a[{at}] != key) i++;")
        elif form != "copy" and d.one_in("while", 2):
            d.add(f"while (i < {end} && !({test})) i++;")
        else:
            with d.block(f"for (; i < {end}; i++)"):
                d.add(f"if ({test}) break;")
                if form == "copy":
                    d.add(f"{d.output('copy', element, length)}[{at}] = a[{at}];")

    if end == "n":
        scan()
        d.finish(d.index, "i")
        return
    with d.loop("row"):
        scan()
        d.add("out[row] = i;")


def table(d: Draft) -> None:
    element = d.pick("type", (*SAMPLES, U32))
    d.length((2000, 1000, 4096, 100, 16))
    entries = d.pick("entries", (256, 256, 16, 4, 64, 4096))
    code = d.pick("code type", (I32, U16) if entries > 256 else (U8, U8, I32, U16))
    d.array("codes", code, fill=d.pick("spread", (f"rand(0,{entries - 1})", f"i//9%{entries}")))
    at = d.pick("masked", ("codes[i]", f"codes[i] & {entries - 1}"))
    form = d.pick("form", ("lookup", "lookup", "constant", "between", "count", "add"))
    with d.loop():
        if form == "count":
            d.add(f"{d.output('bins', U32, entries)}[{at}]++;")
            return
        if form == "add":
            _work(d, element, most=1)
            d.add(f"{d.output('bins', element if element.is_float else U32, entries)}[{at}] += v;")
            return
        if form == "constant" and entries <= 64:
            name = f"{d.name}_table"
            numbers = ", ".join(element.literal(k * k * 7 % 101) for k in range(entries))
            d.definitions.append(f"static const {element.name} {name}[] = {{{numbers}}};\n")
        else:
            name = d.array("table", element, entries)
        value = process(d, loaded(f"{name}[{at}]", element), most=2, y=lambda: (
            f"{name}[({at}) + 1]" if form == "between" else f"{d.array('b', element)}[i]"))
        store(d, f"{d.output('out', element)}[i]", element, value)


def bits(d: Draft) -> None:
    d.length((1000, 500, 2048, 64, 8))
    form = d.pick("form", ("join", "split", "fields", "pack", "unpack"))
    if form in ("join", "split"):
        count = d.pick("bytes", (2, 3, 4))
        word = I16 if count == 2 else U32
        order = range(count)[::d.pick("order", (1, -1))]
        with d.loop():
            if form == "join":
                d.array("a", U8, f"{count}*n")
                parts = (f"(uint32_t)a[{count} * i + {k}] << {8 * at}"
                         for k, at in enumerate(order))
                result = d.pick("result type", (word, F32))
                d.add(f"{word.work} v = ({word.name})({' | '.join(parts)});")
                store(d, f"{d.output('out', result)}[i]", result, loaded("v", word))
            else:
                _work(d, word, most=1)
                d.output("out", U8, f"{count}*n")
                d.add(*(f"out[{count} * i + {k}] = v >> {8 * at};" for k, at in enumerate(order)))
    elif form == "fields":
        widths = d.pick("widths", ((5, 6, 5), (4, 4, 4, 4), (5, 5, 5)))
        d.array("a", U8, f"{len(widths)}*n")
        terms = (f"(a[{len(widths)} * i + {k}] >> {8 - width}) << {sum(widths[:k])}"
                 for k, width in enumerate(widths))
        with d.loop():
            d.add(f"{d.output('out', U16)}[i] = {' | '.join(terms)};")
    else:
        width = d.pick("width", (4, 2, 1))
        count, mask, element = 8 // width, (1 << width) - 1, d.pick("type", (U8, I16, I32))
        packs = form == "pack"
        d.array("a", element if packs else U8, f"{count if packs else 1}*n")
        d.output("out", U8 if packs else element, f"{1 if packs else count}*n")
        with d.loop():
            d.add(f"unsigned byte = {0 if packs else 'a[i]'};")
            with d.loop("k", count):
                d.add(f"byte |= (a[{count} * i + k] & {mask}) << {width} * k;" if packs else
                      f"out[{count} * i + k] = byte >> {width} * k & {mask};")
            if packs:
                d.add("out[i] = byte;")


def stencil(d: Draft) -> None:
    element = d.pick("type", SAMPLES)
    form = d.pick("form", ("line", "line", "borders", "halve", "cross", "square", "column"))
    weights = d.pick("weights", ([1, 2, 1], [1, 1], [1, 4, 6, 4, 1], [-1, 9, 9, -1],
                                 [1, -5, 20, 20, -5, 1]))
    taps = range(len(weights))

    def write(place: str, terms: list[str], factors: list[int]) -> None:
        value = process(d, weighted_sum(element, terms, factors), lambda: terms[0], most=1)
        store(d, place, element, value)

    if form in ("line", "borders", "halve"):
        d.length()
        d.array("a", element, "2*n" if form == "halve" else "n")
        d.output("out", element)
        terms = [f"a[{'2 * ' * (form == 'halve')}i + {k}]" for k in taps]
        if form == "borders":
            terms, weights = ["a[i > 0 ? i - 1 : 0]", "a[i]", "a[i + 1 < n ? i + 1 : i]"], [1, 2, 1]
        with d.loop():
            write("out[i]", terms, weights)
        return
    d.length((16, 32, 4))
    width, columns = d.size("width", (128, 320, 64, 30, 16, 8, 4))
    d.scalar("pitch", d.index, columns + 8)
    d.array("a", element, "(n+6)*pitch")
    d.output("out", element, "n*pitch")
    places = [(k, 0) for k in taps]
    if form == "cross":
        places, weights = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)], [1, 1, 4, 1, 1]
    if form == "square":
        places, weights = [(k // 3, k % 3) for k in range(9)], [1, 2, 1, 2, 4, 2, 1, 2, 1]
    with d.loop("row"), d.loop("i", width):
        terms = [f"a[(row + {down}) * pitch + i + {right}]" for down, right in places]
        write("out[row * pitch + i]", terms, weights)
