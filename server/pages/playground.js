// The playground's state, and what changes it.
import * as drafts from "./drafts.js";
import { ask } from "./requests.js";
import { columnsOf, defaultFor } from "./values.js";
import * as views from "./views.js";

const byId = (id) => document.getElementById(id);
const sourceName = "kernel";
const typingPause = 350;
const retryPause = 1500;
const menus = ["language", "cpu", "fp"];

/** The module that the server last compiled, or null after an error. */
let module = null;
/** The kernel that the user has chosen, which a half-typed source may lack. */
let wanted = "";
/** What the user has typed into inputs, by parameter. */
let inputs = new Map();
let pane = "output";
/** What the panes show for the present module and values. */
let shown = new Map();
let marks = [];
let compiling = Promise.resolve();
/** The timer of a compile that is still to come. */
let pending = 0;
/** These end the compile, and the call, that is under way. The server then drops its work. */
let compileControl = new AbortController();
let callControl = null;
/** The draft that edits go to, or null until there is an edit. */
let draftId = null;
let isUnsaved = false;
/** What the last example or link took the place of. */
let replaced = null;

const editor = CodeMirror(byId("editor"), {
  mode: "text/x-csrc", theme: "lanewise", lineNumbers: true, lineWrapping: true, matchBrackets: true,
  indentUnit: 2, screenReaderLabel: "Source",
  // Tab moves on, as everywhere else on the page. Ctrl-] and Ctrl-[ indent.
  extraKeys: { Tab: false, "Shift-Tab": false },
});

function recipe(more = {}) {
  const options = Object.fromEntries(menus.map((id) => [id, byId(id).value]));
  return { source: editor.getValue(), options: { ...options, plans: "on", "source-name": sourceName, ...more } };
}

/** The options that leave out all but the chosen kernel. */
const alone = () => (module.functions.length > 1 ? { kernel: byId("kernel").value } : {});

const signature = () => module.functions.find(({ name }) => name === byId("kernel").value);

function setStatus(isBad, ...parts) {
  byId("status").replaceChildren(...parts);
  byId("status").className = isBad ? "bad" : "";
}

/** Its line in the editor, from 0. One in a header has that of the next note that is in the source. */
function lineOf(entry, later = []) {
  const own = [entry, ...later].find(({ file }) => file === sourceName);
  return Math.max(Math.min(own?.line ?? 1, editor.lineCount()), 1) - 1;
}

function markLines({ diagnostics = [], loops = [], rewrites = [] }) {
  editor.operation(() => {
    marks.forEach((mark) => mark.clear());
    const mark = (noteOn) => (entry) => editor.addLineWidget(lineOf(entry), noteOn(entry));
    marks = [...diagnostics.map((each, index) =>
      editor.addLineWidget(lineOf(each, diagnostics.slice(index)), views.noteOnDiagnostic(each))),
    ...loops.map(mark(views.noteOnLoop)), ...rewrites.map(mark(views.noteOnRewrite))];
  });
}

/** A button that leads to the first error, if the failure has one. */
function linkTo({ diagnostics = [] }) {
  const index = diagnostics.findIndex(({ severity }) => severity === "error");
  if (index < 0) return null;
  const { file, column, message } = diagnostics[index];
  const place = { line: lineOf(diagnostics[index], diagnostics.slice(index)), ch: file === sourceName ? column - 1 : 0 };
  const link = views.element("button", "link", `Line ${place.line + 1}: ${message}`);
  link.addEventListener("click", () => {
    editor.focus();
    editor.setCursor(place);
    editor.scrollIntoView(place, 80);
  });
  return link;
}

const textOf = (parameter) => inputs.get(parameter.name) ?? defaultFor(parameter, signature());

/** A box stays where it is for as long as its parameter does, and so keeps the focus and the cursor. */
function showInputs() {
  const holder = byId("inputs");
  const names = signature().parameters.map(({ name }) => name);
  for (const label of [...holder.children])
    if (!names.includes(label.lastChild.dataset.parameter)) label.remove();
  signature().parameters.forEach((parameter, position) => {
    const label = [...holder.children].find((each) => each.lastChild.dataset.parameter === parameter.name)
      ?? views.element("label", "", parameter.name, views.element("input", ""));
    const input = label.lastChild;
    input.dataset.parameter = parameter.name;
    Object.assign(input, { className: parameter.indirection ? "array" : "", spellcheck: false, autocapitalize: "off",
      title: parameter.type, placeholder: parameter.indirection && !parameter.read_only ? "zeros" : "" });
    if (input.value !== textOf(parameter)) input.value = textOf(parameter);
    if (holder.children[position] !== label) holder.insertBefore(label, holder.children[position] ?? null);
  });
}

function showKernels() {
  const names = [...new Set(module.functions.map(({ name }) => name))];
  byId("kernel").replaceChildren(...names.map((name) => new Option(name, name, false, name === wanted)));
  byId("choice").hidden = names.length < 2;
  showInputs();
}

function compileAfter(pause) {
  clearTimeout(pending);
  pending = setTimeout(() => (compiling = compile()), pause);
}

async function compile() {
  clearTimeout(pending);
  pending = 0;
  compileControl.abort();
  const { signal } = (compileControl = new AbortController());
  const outcome = await ask("v1/kernels", { body: recipe(), signal }).catch((error) => error);
  if (signal.aborted) return;
  module = outcome instanceof Error ? null : outcome;
  markLines(outcome);
  callControl?.abort();
  shown = new Map();
  if (module) {
    const time = views.formatTime(1e6 * module.timings.compile_ms);
    setStatus(false, `${views.loopSummary(module)} for ${module.cpu}, in ${time}.`);
    showKernels();
  } else {
    const errors = outcome.diagnostics?.filter(({ severity }) => severity === "error") ?? [];
    setStatus(true, ...(errors.length ? [`${views.countOf(errors.length, "error")}. `, linkTo(outcome)] : [outcome.message]));
    if (outcome.isPassing) compileAfter(retryPause);
  }
  showPane();
}

/** Calls the kernel through `route`, and hands the answer to `view`. */
async function callThrough(route, view) {
  const kernel = signature();
  const values = kernel.parameters.map((parameter) => [parameter.name, textOf(parameter).trim()]).filter(([, text]) => text);
  callControl?.abort();
  const control = (callControl = new AbortController());
  const offer = setTimeout(() => (byId("stop").hidden = false), 150);
  try {
    const body = { ...recipe(alone()), function: kernel.name, values: Object.fromEntries(values) };
    return view(await ask(route, { body, signal: control.signal }), kernel);
  } finally {
    clearTimeout(offer);
    if (control === callControl) byId("stop").hidden = true;
  }
}

/** Each side is sent anew, since a server that has restarted knows no id. */
async function beside(viewsOf) {
  const sides = [recipe(alone()), recipe({ ...alone(), vectorizer: "llvm" })].map(async (body) => {
    const side = await ask("v1/kernels", { body });
    return [side, await viewsOf(side)];
  });
  return views.besideView(await Promise.all(sides));
}

const codeOf = (format) => async ({ id }) => views.codeViews(await ask(`v1/kernels/${id}/${format}`));

const panes = new Map(Object.entries({
  output: () => callThrough("v1/run", (call, kernel) =>
    views.outputView(kernel, call, (parameter) => columnsOf(parameter, call.numbers))),
  speed: () => callThrough("v1/bench", views.speedView),
  plan: () => beside(views.planViews),
  ir: () => beside(codeOf("ir")),
  asm: () => beside(codeOf("asm")),
}));

/** The panes that call the kernel, with their buttons. */
const buttons = new Map([["output", "Run"], ["speed", "Benchmark"]]);

/** A kernel that is half typed may never end, so only `calls` makes a pane call it. */
async function showPane({ calls = false } = {}) {
  const [name, cache] = [pane, shown];
  for (const tab of document.querySelectorAll("[role=tab]"))
    tab.setAttribute("aria-selected", tab.dataset.pane === name);
  const show = (nodes) => byId("pane").replaceChildren(...nodes);
  if (!module) return show([views.empty("There is nothing to show until the source compiles.")]);
  if (buttons.has(name) && !calls && !cache.has(name))
    return show([views.empty(`Press ${buttons.get(name)} to call the kernel.`)]);
  let isPassing = false;
  if (calls || !cache.has(name))
    cache.set(name, panes.get(name)().catch((error) => {
      isPassing = error.isPassing;
      return [error.name === "AbortError" ? views.empty("Stopped.") : views.note("bad", "Error", error.message)];
    }));
  const mine = cache.get(name);
  const isCurrent = () => name === pane && cache === shown && mine === cache.get(name);
  const waiting = setTimeout(() => isCurrent() && show([views.empty("Working…")]), 150);
  const nodes = await mine;
  clearTimeout(waiting);
  if (isCurrent()) show(nodes);
  // The next look at the pane asks again.
  if (isPassing && mine === cache.get(name)) cache.delete(name);
}

async function call(name) {
  pane = name;
  await (pending || !module ? (compiling = compile()) : compiling);
  await showPane({ calls: true });
  // On a narrow screen the results are below the inputs.
  (module ? byId("reading") : byId("status")).scrollIntoView({ block: "nearest" });
}

function dropResults() {
  callControl?.abort();
  for (const name of buttons.keys()) shown.delete(name);
  return buttons.has(pane) && showPane();
}

/** The form of a link's part after the #, and of a draft. The token is no part of it. */
function presentState() {
  const state = new URLSearchParams({ source: editor.getValue(), kernel: wanted || byId("kernel").value, pane });
  for (const id of menus) state.set(id, byId(id).value);
  for (const [name, text] of inputs) state.set(`arg.${name}`, text);
  return state;
}

const withoutHash = () => location.pathname + location.search;

/** The address then names the draft, and no longer a link that has other contents. */
function keepEdit() {
  draftId ??= drafts.newId();
  if (location.hash || history.state?.draft !== draftId) history.replaceState({ draft: draftId }, "", withoutHash());
  isUnsaved = !drafts.keep(draftId, presentState());
  byId("example").value = "";
}

function showDrafts() {
  const others = drafts.list().filter(({ id }) => id !== draftId);
  const options = others.map((draft) => new Option(drafts.titleOf(draft), `draft:${draft.id}`));
  // The user may be about to pick one of those that are there.
  if (options.map((each) => each.outerHTML).join("") === byId("drafts").innerHTML) return;
  const { value } = byId("example");
  byId("drafts").replaceChildren(...options);
  byId("drafts").hidden = others.length === 0;
  byId("example").value = value;
}

const colour = () => editor.setOption("mode", byId("language").value === "c++" ? "text/x-c++src" : "text/x-csrc");

async function open(state, id = null) {
  if (draftId && draftId !== id) replaced = { state: presentState(), id: draftId };
  if (replaced?.id === id) replaced = null;
  byId("undo").hidden = !replaced;
  draftId = id;
  isUnsaved = false;
  for (const select of menus.map(byId)) {
    select.value = state.get(select.id);
    select.selectedIndex = Math.max(select.selectedIndex, 0);
  }
  colour();
  pane = panes.has(state.get("pane")) ? state.get("pane") : "output";
  wanted = state.get("kernel") ?? "";
  inputs = new Map([...state].filter(([key]) => key.startsWith("arg.")).map(([key, text]) => [key.slice(4), text]));
  editor.setValue(state.get("source"));
  showDrafts();
  await (compiling = compile());
  await showPane({ calls: buttons.has(pane) });
}

function openDraft(state, id) {
  byId("example").value = "";
  history.replaceState({ draft: id }, "", withoutHash());
  return open(state, id);
}

async function openExample(file) {
  const state = new URLSearchParams({ source: await ask(`assets/${file}`), pane,
    language: file.endsWith(".cc") ? "c++" : "auto", cpu: byId("cpu").value, fp: byId("fp").value });
  history.replaceState({ example: file }, "", withoutHash());
  byId("example").value = file;
  await open(state);
}

function pick(choice) {
  const draft = choice.startsWith("draft:") && drafts.find(choice.slice(6));
  return draft ? openDraft(draft.state, draft.id) : openExample(choice);
}

async function share() {
  history.replaceState(history.state?.draft ? history.state : null, "", `#${presentState()}`);
  const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  setStatus(false, copied ? "The link is on the clipboard." : "The link is in the address bar.");
}

/** A reload finds what this tab had. A new tab starts from the latest draft, and edits a copy. */
function restore() {
  const own = drafts.find(history.state?.draft);
  const link = new URLSearchParams(location.hash.slice(1));
  if (link.has("source")) {
    byId("example").value = "";
    return open(link, own?.id);
  }
  if (own) return openDraft(own.state, own.id);
  const [latest] = history.state?.example ? [] : drafts.list();
  byId("example").value = "";
  return latest ? open(latest.state) : openExample(history.state?.example ?? "mandelbrot.c");
}

const reportFailure = (error) => setStatus(true, error.message);
const on = (target, event, action) => target.addEventListener(event, (happening) => {
  Promise.resolve(action(happening)).catch(reportFailure);
});

editor.on("change", (_, { origin }) => {
  if (origin === "setValue") return;
  keepEdit();
  dropResults();
  compileAfter(typingPause);
});
for (const id of menus)
  on(byId(id), "change", () => {
    colour();
    // To try an example with another option is not work to keep.
    if (!byId("example").value) keepEdit();
    return (compiling = compile());
  });
on(byId("token"), "change", () => (compiling = compile()));
on(byId("example"), "focus", showDrafts);
on(byId("example"), "change", ({ target }) => pick(target.value));
on(byId("undo"), "click", () => openDraft(replaced.state, replaced.id));
on(byId("kernel"), "change", ({ target }) => {
  wanted = target.value;
  if (draftId) keepEdit();
  callControl?.abort();
  shown = new Map();
  if (module) showInputs();
  return showPane();
});
on(byId("inputs"), "input", ({ target }) => {
  inputs.set(target.dataset.parameter, target.value);
  keepEdit();
  return dropResults();
});
on(byId("call"), "submit", (event) => {
  event.preventDefault();
  return call("output");
});
on(document, "keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && call("output"));
on(byId("bench"), "click", () => call("speed"));
on(byId("stop"), "click", () => callControl?.abort());
on(byId("share"), "click", share);
on(window, "hashchange", restore);
on(window, "beforeunload", (event) => isUnsaved && event.preventDefault());
for (const tab of document.querySelectorAll("[role=tab]"))
  on(tab, "click", () => {
    pane = tab.dataset.pane;
    return showPane();
  });
restore().catch(reportFailure);
