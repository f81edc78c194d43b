// The playground's state, and its requests to the server.
import { argumentsFor, columnsOf, defaultFor } from "./values.js";
import * as views from "./views.js";

const byId = (id) => document.getElementById(id);
const sourceName = "kernel";
const typingPause = 350;

/** The module that the server last compiled, or null after an error. */
let module = null;
/** What the user has typed into inputs, by parameter. */
let inputs = new Map();
let pane = "output";
/** What the panes show for the present module. */
let shown = new Map();
let marks = [];
let compiling = Promise.resolve();
let typing = 0;
/** Counts compiles, so that the answer to an earlier one is dropped. */
let generation = 0;

const editor = CodeMirror(byId("editor"), {
  mode: "text/x-csrc", theme: "lanewise", lineNumbers: true, lineWrapping: true, matchBrackets: true,
  indentUnit: 2, screenReaderLabel: "Source",
  extraKeys: { Tab: "indentMore", "Shift-Tab": "indentLess", Esc: () => byId("run").focus() },
});

/** Past 2^53 an integer is kept as its digits. */
function keepDigits(_, value, context) {
  return Number.isSafeInteger(value) || !/^-?\d+$/.test(context?.source) ? value : context.source;
}

async function ask(path, body) {
  const token = byId("token").value.trim();
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method: body ? "POST" : "GET", body, headers }).catch(() => {
    throw new Error("cannot reach the server; check that 'lanewise serve' still runs");
  });
  const text = await response.text();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson ? JSON.parse(text, keepDigits) : text;
  if (response.ok) return answer;
  const message = response.status === 401 ? "this server needs its token; enter it above"
    : answer.error ?? `the server answered with the status ${response.status}`;
  throw Object.assign(new Error(message), { diagnostics: answer.diagnostics ?? [] });
}

function recipe(more = {}) {
  const options = { cpu: byId("cpu").value, fp: byId("fp").value, plans: "on", "source-name": sourceName };
  return { source: editor.getValue(), options: { ...options, ...more } };
}

const signature = () => module.functions.find(({ name }) => name === byId("kernel").value);

function setStatus(text, isBad = false) {
  byId("status").textContent = text;
  byId("status").className = isBad ? "bad" : "";
}

function markLines({ diagnostics = [], loops = [], rewrites = [] }) {
  editor.operation(() => {
    marks.forEach((mark) => mark.clear());
    const mark = (noteOn) => (entry) => {
      const line = entry.file === sourceName ? Math.min(entry.line, editor.lineCount()) : 1;
      return editor.addLineWidget(Math.max(line, 1) - 1, noteOn(entry));
    };
    marks = [...diagnostics.map(mark(views.noteOnDiagnostic)), ...loops.map(mark(views.noteOnLoop)),
      ...rewrites.map(mark(views.noteOnRewrite))];
  });
}

function showInputs() {
  byId("inputs").replaceChildren(...signature().parameters.map((parameter) => {
    const input = views.element("input", parameter.indirection ? "array" : "");
    input.value = inputs.get(parameter.name) ?? defaultFor(parameter, signature());
    Object.assign(input, { spellcheck: false, title: parameter.type });
    input.dataset.parameter = parameter.name;
    input.placeholder = parameter.indirection && !parameter.read_only ? "zeros" : "";
    input.addEventListener("input", () => inputs.set(parameter.name, input.value));
    return views.element("label", "", parameter.name, input);
  }));
}

function showKernels(wanted) {
  const names = module.functions.map(({ name }) => name);
  byId("kernel").replaceChildren(...names.map((name) => new Option(name, name, false, name === wanted)));
  byId("choice").hidden = names.length < 2;
  showInputs();
}

async function compile(kernel = byId("kernel").value) {
  clearTimeout(typing);
  typing = 0;
  const mine = ++generation;
  const outcome = await ask("v1/kernels", JSON.stringify(recipe())).catch((error) => error);
  if (mine !== generation) return;
  module = outcome instanceof Error ? null : outcome;
  markLines(outcome);
  shown = new Map();
  if (module) {
    const time = views.formatTime(1e6 * module.timings.compile_ms);
    setStatus(`${views.loopSummary(module)} for ${module.cpu}, in ${time}.`);
    showKernels(kernel);
  } else {
    const errors = outcome.diagnostics?.filter(({ severity }) => severity === "error") ?? [];
    setStatus(errors.length ? `${views.countOf(errors.length, "error")}, marked in the source.` : outcome.message, true);
  }
  showPane();
}

/** Calls the kernel through `route`, and hands the answer to `view`. */
async function callThrough(route, view) {
  const kernel = signature();
  const textOf = (parameter) => inputs.get(parameter.name) ?? defaultFor(parameter, kernel);
  const { json, sizes } = argumentsFor(kernel, textOf);
  const request = JSON.stringify({ ...recipe(), function: kernel.name });
  return view(await ask(route, `${request.slice(0, -1)},"args":${json}}`), kernel, sizes);
}

async function beside(viewsOf) {
  const own = module;
  const theirs = await ask("v1/kernels", JSON.stringify(recipe({ vectorizer: "llvm" })));
  return views.besideView(await Promise.all([own, theirs].map(async (side) => [side, await viewsOf(side)])));
}

const codeOf = (format) => async ({ id }) => views.codeViews(await ask(`v1/kernels/${id}/${format}`));

const panes = new Map(Object.entries({
  output: () => callThrough("v1/run", (call, kernel, sizes) =>
    views.outputView(kernel, call, (parameter) => columnsOf(parameter, sizes))),
  speed: () => callThrough("v1/bench", views.speedView),
  plan: () => beside(views.planViews),
  ir: () => beside(codeOf("ir")),
  asm: () => beside(codeOf("asm")),
}));

/** A kernel that is half typed may never end, so only `calls` makes a pane call it. */
async function showPane({ calls = false } = {}) {
  const [name, cache] = [pane, shown];
  for (const tab of document.querySelectorAll("[role=tab]"))
    tab.setAttribute("aria-selected", tab.dataset.pane === name);
  const button = new Map([["output", "Run"], ["speed", "Benchmark"]]).get(name);
  const show = (nodes) => byId("pane").replaceChildren(...nodes);
  if (!module) return show([views.empty("There is nothing to show until the source compiles.")]);
  if (button && !calls && !cache.has(name)) return show([views.empty(`Press ${button} to call the kernel.`)]);
  if (calls || !cache.has(name))
    cache.set(name, panes.get(name)().catch((error) => [views.note("bad", "Error", error.message)]));
  const mine = cache.get(name);
  const waiting = setTimeout(() => name === pane && show([views.empty("Working…")]), 150);
  const nodes = await mine;
  clearTimeout(waiting);
  if (name === pane && cache === shown && mine === cache.get(name)) show(nodes);
}

async function call(name) {
  pane = name;
  await (typing ? compile() : compiling);
  await showPane({ calls: true });
}

async function open({ source, kernel, values = [] }) {
  editor.setValue(source);
  inputs = new Map(values);
  await (compiling = compile(kernel));
  await showPane({ calls: pane === "output" || pane === "speed" });
}

async function openExample(file) {
  byId("example").value = file;
  await open({ source: await ask(`assets/${file}`) });
}

/** The state goes after the #, which browsers do not send. The token is no part of it. */
async function share() {
  const state = new URLSearchParams({ source: editor.getValue(), cpu: byId("cpu").value,
    fp: byId("fp").value, kernel: byId("kernel").value, pane });
  for (const [name, text] of inputs) state.set(`arg.${name}`, text);
  history.replaceState(null, "", `#${state}`);
  const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  setStatus(copied ? "The link is on the clipboard." : "The link is in the address bar.");
}

function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  if (!state.has("source")) return openExample("mandelbrot.c");
  byId("example").value = "";
  for (const select of [byId("cpu"), byId("fp")]) {
    select.value = state.get(select.id);
    select.selectedIndex = Math.max(select.selectedIndex, 0);
  }
  pane = panes.has(state.get("pane")) ? state.get("pane") : "output";
  const values = [...state].filter(([key]) => key.startsWith("arg.")).map(([key, text]) => [key.slice(4), text]);
  return open({ source: state.get("source"), kernel: state.get("kernel"), values });
}

const reportFailure = (error) => setStatus(error.message, true);
const on = (target, event, action) => target.addEventListener(event, (happening) => {
  Promise.resolve(action(happening)).catch(reportFailure);
});

editor.on("change", (_, { origin }) => {
  if (origin !== "setValue") byId("example").value = "";
  clearTimeout(typing);
  typing = setTimeout(() => (compiling = compile()), typingPause);
});
for (const id of ["cpu", "fp", "token"]) on(byId(id), "change", () => (compiling = compile()));
on(byId("example"), "change", ({ target }) => openExample(target.value));
on(byId("kernel"), "change", () => {
  shown = new Map();
  if (module) showInputs();
  return showPane();
});
on(byId("call"), "submit", (event) => {
  event.preventDefault();
  return call("output");
});
on(document, "keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && call("output"));
on(byId("bench"), "click", () => call("speed"));
on(byId("share"), "click", share);
on(window, "hashchange", restore);
for (const tab of document.querySelectorAll("[role=tab]"))
  on(tab, "click", () => {
    pane = tab.dataset.pane;
    return showPane();
  });
restore().catch(reportFailure);
