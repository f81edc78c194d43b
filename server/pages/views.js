// What the panes show. Text from the source or the server only ever becomes text nodes.
import { formatElement, formatNumber } from "./values.js";

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const heading = (title, detail = "") => element("h2", "", title, element("small", "", detail));
export const empty = (text) => element("p", "empty", text);
export const countOf = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function note(kind, label, text, hint) {
  return element("div", `note ${kind}`, element("b", "", label), ` ${text}`, hint ? `\nHint: ${hint}` : "");
}

export function noteOnLoop(loop) {
  if (loop.vectorized) {
    const lanes = countOf(loop.width, "lane") + (loop.interleave > 1 ? ` × ${loop.interleave}` : "");
    const details = [lanes, ...loop.techniques].join(", ");
    return loop.reason ? note("caution", "Partly vectorized", `${details}; ${loop.reason}`, loop.hint)
      : note("good", "Vectorized", details);
  }
  if (loop.code === "other-loop-chosen") return note("quiet", "Nested", loop.reason);
  const isGone = ["unrolled", "library-call", "removed"].includes(loop.code);
  return note(isGone ? "quiet" : "caution", isGone ? "No loop" : "Scalar", loop.reason, loop.hint);
}

export function noteOnRewrite({ pass, subject, applied, techniques, reason, hint }) {
  return applied ? note("good", pass, [subject, ...techniques].join(", "))
    : note("quiet", pass, `${subject} left alone: ${reason}`, hint);
}

export function noteOnDiagnostic({ severity, message }) {
  const [kind, label] = { error: ["bad", "Error"], warning: ["caution", "Warning"], note: ["quiet", "Note"] }[severity];
  return note(kind, label, message);
}

export function loopSummary({ loops }) {
  const vectorized = loops.filter((loop) => loop.vectorized).length;
  return loops.length ? `${vectorized} of ${countOf(loops.length, "loop")} vectorized` : "No loops";
}

export function formatTime(nanoseconds) {
  const unit = Math.min(3, Math.max(0, Math.floor(Math.log10(nanoseconds / 0.9995) / 3)));
  return `${(nanoseconds / 1000 ** unit).toPrecision(3)} ${["ns", "µs", "ms", "s"][unit]}`;
}

const mostAtOnce = 24;
const pageLength = 200;

/** All of them, or the two ends and a way to read the rest a page at a time. */
function listViews(values, format) {
  const list = (items) => element("pre", "values", `[${items.join(", ")}]`);
  if (values.length <= mostAtOnce) return [list(values.map(format))];
  const start = Object.assign(element("input", ""), { type: "number", min: 0, max: values.length - 1, step: "any", value: 0 });
  const page = element("pre", "page");
  const showFrom = (index) => {
    const first = Math.max(0, Math.min(Math.floor(index) || 0, values.length - 1));
    page.textContent = values.slice(first, first + pageLength)
      .map((each, offset) => `${String(first + offset).padStart(String(values.length).length)}  ${format(each)}`).join("\n");
    page.scrollTop = 0;
    return first;
  };
  const step = (label, distance) => {
    const button = element("button", "", label);
    button.addEventListener("click", () => (start.value = showFrom(Number(start.value) + distance)));
    return button;
  };
  start.addEventListener("input", () => showFrom(Number(start.value)));
  const all = element("details", "", element("summary", "", `Show all ${values.length}`),
    element("div", "pager", element("label", "", "From", start), step("Earlier", -pageLength), step("Later", pageLength)), page);
  all.addEventListener("toggle", () => showFrom(Number(start.value)));
  return [list([...values.slice(0, 8).map(format), "…", ...values.slice(-2).map(format)]), all];
}

function rangeOf(values) {
  return values.filter(Number.isFinite).reduce(
    ([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

/** Each column of the plot spans the values that fall in it, so that no peak is lost. */
function linePlot(values, [low, high]) {
  // Enough digits to tell the two ends apart, and room for them.
  const digits = [3, 6, 9, 17].find((each) => low === high || low.toPrecision(each) !== high.toPrecision(each));
  const labelOf = (value) => String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(digits)));
  const [width, height, top] = [600, 200, 12];
  const left = 14 + 8 * Math.max(labelOf(low).length, labelOf(high).length);
  const columns = Math.min(values.length, width - left);
  const y = (value) => (top + height * (high > low ? (high - value) / (high - low) : 0.5)).toFixed(1);
  const points = [];
  for (let column = 0; column < columns; column++) {
    const at = (edge) => Math.floor((edge * values.length) / columns);
    const x = (left + (column * (width - left - 1)) / (columns - 1)).toFixed(1);
    for (const value of new Set(rangeOf(values.slice(at(column), at(column + 1)))))
      if (Number.isFinite(value)) points.push(`${x},${y(value)}`);
  }
  const levels = [...new Set([low, high])].flatMap((value) => [
    shape("line", { x1: left, x2: width, y1: y(value), y2: y(value) }),
    shape("text", { x: left - 6, y: y(value), dy: 4, "text-anchor": "end" }, labelOf(value))]);
  const ends = [[left, "start", 0], [width - 2, "end", values.length - 1]].map(([x, anchor, index]) =>
    shape("text", { x, y: height + top + 16, "text-anchor": anchor }, String(index)));
  return shape("svg", { class: "plot", viewBox: `0 0 ${width} ${height + 3 * top}`, role: "img", "aria-label": "Plot" },
    ...levels, ...ends, shape("path", { d: `M${points.join("L")}` }));
}

function heatMap(values, [low, high], columns) {
  const stops = [[10, 28, 40], [11, 122, 100], [120, 214, 170], [252, 246, 200]];
  const canvas = element("canvas", "plot");
  [canvas.width, canvas.height] = [columns, values.length / columns];
  const image = new ImageData(canvas.width, canvas.height);
  values.forEach((value, index) => {
    const level = Math.min(2.999, (3 * (value - low)) / (high - low) || 0);
    const [from, to] = stops.slice(Math.max(0, Math.floor(level)));
    image.data.set([...from.map((part, k) => part + (to[k] - part) * (level % 1)), 255], 4 * index);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function arrayView(parameter, elements, columns) {
  const views = [heading(parameter.name, `${elements.length} of ${parameter.record?.name ?? parameter.kind}`),
    ...listViews(elements, (each) => formatElement(each, parameter))];
  // A complex number is plotted by its modulus.
  const values = elements.map((each) => (Array.isArray(each) ? Math.hypot(...each) : each));
  const range = rangeOf(values);
  const isImage = columns >= 8 && values.length >= 8 * columns && values.length % columns === 0;
  if (values.length > 1 && range[0] <= range[1])
    views.push(isImage ? heatMap(values, range, columns) : linePlot(values, range));
  return views;
}

export function outputView(signature, call, columnsOf) {
  const views = [];
  if (call.result !== null)
    views.push(heading("result", signature.result_kind),
      element("pre", "values", formatNumber(call.result, signature.result_kind)));
  for (const parameter of signature.parameters)
    if (Object.hasOwn(call.outputs, parameter.name))
      views.push(...arrayView(parameter, call.outputs[parameter.name], columnsOf(parameter)));
  if (call.printed) views.push(heading("printed"), element("pre", "values", call.printed));
  return views.length ? views : [empty("The kernel returned, and has no outputs.")];
}

export function speedView({ function: kernel, cpu, vectorizers }) {
  const fastest = Math.max(...Object.values(vectorizers).map(({ speedup }) => speedup));
  const rows = [["own", "Lanewise"], ["llvm", "LLVM's vectorizer"], ["none", "Scalar"]].flatMap(([key, name]) => {
    const { speedup, call_ns: time, compile_ms: compileTime } = vectorizers[key];
    const bar = element("div", `bar ${key}`);
    bar.style.width = `${(100 * speedup) / fastest}%`;
    return [element("span", "", name, element("small", "", `compiled in ${formatTime(1e6 * compileTime)}`)), bar,
      element("span", "figure", `${speedup.toFixed(2)}×`, element("small", "", formatTime(time)))];
  });
  const ratio = vectorizers.llvm.call_ns / vectorizers.own.call_ns;
  return [heading(kernel, `speed over scalar code on ${cpu}`), element("div", "bars", ...rows),
    empty(`Lanewise's code is ${ratio.toFixed(2)} times as fast as LLVM's.`)];
}

/** Each side is a report and what to show of it. */
export function besideView(sides) {
  const names = ["Lanewise", "LLVM's vectorizer"];
  return [element("div", "beside", ...sides.map(([report, views], side) =>
    element("section", "", heading(names[side], loopSummary(report)), ...views)))];
}

export function planViews({ loops }) {
  const plans = loops.filter((loop) => loop.plan).map((loop) => `# ${loop.function}, line ${loop.line}\n${loop.plan}`);
  const verdicts = loops.filter((loop) => !loop.plan).map(noteOnLoop);
  return plans.length ? [element("pre", "", plans.join("\n"))] : verdicts;
}

export function codeViews(text) {
  const isNoise = (line) => /^\s*\.(cfi_|file|ident|p2align|type|size)/.test(line);
  // In assembly the constants come first, and would push the code out of sight.
  const pool = /^\t\.section\t\.rodata\.cst[^]*?^\t\.text\n/gm;
  const lines = [text.replace(pool, ""), ...text.match(pool) ?? []].join("").split("\n");
  return [element("pre", "", lines.filter((line) => !isNoise(line)).join("\n"))];
}
