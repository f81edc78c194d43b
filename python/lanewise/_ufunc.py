"""A numpy.ufunc from scalar functions: writes the loops around them, and compiles those."""

import importlib

import numpy

from . import _native
from ._compiler import Order
from ._display import as_text
from ._error import Error
from ._types import DTYPES, STAND_INS, Described, Dtype


def _dtypes(function: Described) -> list[Dtype]:
    """Of the inputs, and then of the output."""
    kinds = [each["kind"] for each in function["parameters"]] + [function["result_kind"]]
    has_pointer = function["result_indirection"] or any(
        each["indirection"] for each in function["parameters"]
    )
    is_plain = len(kinds) > 1 and not (has_pointer or function["variadic"] or function["inferred"])
    if not is_plain or any(kind not in DTYPES or kind in STAND_INS for kind in kinds):
        raise Error(
            f"{function['declaration']} cannot be a ufunc; give a C or C++ function that takes and "
            "returns numbers which NumPy has"
        )
    return [DTYPES[kind] for kind in kinds]


def _loops(function: Described, callee: str, number: int, folds: bool) -> str:
    spellings = [each["type"] for each in function["parameters"]] + [function["result"]]
    text = "".join(
        f"typedef __typeof_unqual__({each}) lw_type{number}_{position};\n"
        for position, each in enumerate(spellings)
    )
    operands = "".join(
        f"  lw_type{number}_{k} *lw_{k} = (lw_type{number}_{k} *)lw_places[{k}];\n"
        for k in range(len(spellings))
    )
    head = f"{number}(long lw_count, char *const *lw_places) {{\n{operands}"
    each = "  for (long lw_i = 0; lw_i < lw_count; lw_i++)"
    out = len(spellings) - 1
    inputs = ", ".join(f"lw_{k}[lw_i]" for k in range(out))
    text += f"void lw_map{head}{each} lw_{out}[lw_i] = {callee}({inputs});\n}}\n"
    if folds:
        text += (
            f"void lw_fold{head}  lw_type{number}_2 lw_total = *lw_0;\n"
            f"{each} lw_total = {callee}(lw_total, lw_1[lw_i]);\n  *lw_2 = lw_total;\n}}\n"
        )
    return text


def make_ufunc(order: Order, name: str | None, identity: object) -> numpy.ufunc:
    if isinstance(identity, str) and identity != "reorderable":
        raise Error(f"'{identity}' is no identity; give a number, or 'reorderable'")
    sketch = order.with_options(effort="quick", kernel=[name] if name else [])
    functions = sketch.load().report["functions"]
    names = list(dict.fromkeys(each["name"] for each in functions))
    if len(names) > 1:
        raise Error(
            f"there are several functions; name one of: {', '.join(names)}", "unknown_function"
        )
    # NumPy takes the first loop to which the inputs can be cast safely.
    functions.sort(key=lambda each: [("biufc".find(d.kind), d.itemsize) for d in _dtypes(each)])
    if len({len(each["parameters"]) for each in functions}) > 1:
        raise Error(f"the overloads of {names[0]} differ in their numbers of parameters")
    text = '\n#line 1 "<ufunc>"\n'
    rows = []
    for number, function in enumerate(functions):
        dtypes = _dtypes(function)
        folds = len(dtypes) == 3 and dtypes[0] == dtypes[2]
        text += _loops(function, name or names[0], number, folds)
        rows.append((f"lw_map{number}", f"lw_fold{number}" if folds else "", dtypes))
    kernels = [kernel for row in rows for kernel in row[:2] if kernel]
    whole = Order(order.source + text.encode(), order.settings, order.imports, order.symbols)
    loaded = whole.with_options(kernel=kernels).load()

    core = "numpy.core" if numpy.__version__.startswith("1.") else "numpy._core"
    api = importlib.import_module(f"{core}._multiarray_umath")._UFUNC_API
    help_text = as_text({**loaded.report, "functions": []}, functions)
    code = loaded.in_process("be a ufunc")
    # For these two names, NumPy would reduce small integers with a loop of 64-bit ones.
    title = names[0] + "_" * (names[0] in ("add", "multiply"))
    return _native.make_ufunc(api, code, loaded, title, help_text, rows, identity)
