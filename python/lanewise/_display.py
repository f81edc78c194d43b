"""What `help` and a notebook show of kernels."""

from collections.abc import Sequence
from html import escape

from ._types import Described


def _verdict(loop: Described) -> str:
    if loop["vectorized"]:
        text = ", ".join([f"vectorized: {loop['width']} lanes", *loop["techniques"]])
        return f"partly {text}; {loop['reason']}" if loop["reason"] else text
    return f"scalar: {loop['reason']}" + (f" ({loop['hint']})" if loop["hint"] else "")


def _rows(report: Described, shown: Sequence[Described]) -> list[tuple[str, str]]:
    """The loops of the kernels that are shown, and of the functions that are no kernels."""
    others = {each["name"] for each in report["functions"]} - {each["name"] for each in shown}
    return [
        (f"line {loop['line']}, in {loop['function']}", _verdict(loop))
        for loop in report["loops"]
        if loop["function"] not in others
    ]


def as_text(report: Described, shown: Sequence[Described]) -> str:
    loops = [f"{place}: {verdict}" for place, verdict in _rows(report, shown)]
    return "\n".join([*(each["declaration"] for each in shown), "", *(loops or ["No loops."])])


def as_html(report: Described, shown: Sequence[Described]) -> str:
    declarations = escape("\n".join(each["declaration"] for each in shown))
    cell = '<td style="text-align: left">{}</td>'.format
    rows = "".join(
        f"<tr>{cell(escape(place))}{cell(escape(verdict))}</tr>"
        for place, verdict in _rows(report, shown)
    )
    return f'<div class="tex2jax_ignore"><pre>{declarations}</pre><table>{rows}</table></div>'
