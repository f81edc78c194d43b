// Turns what is typed into the inputs into a request's arguments.

const mostElements = 1 << 20;

/** Evaluates + - * / % and brackets over whole numbers and the names in `sizes`. */
function evaluate(text, sizes) {
  const tokens = text.match(/\w+|\S/g) ?? [];
  const fail = () => {
    throw new Error(`"${text}" is not a size; write one such as 1000 or n*n`);
  };
  const level = (operators, operand) => () => {
    let value = operand();
    while (Object.hasOwn(operators, tokens[0])) value = operators[tokens.shift()](value, operand());
    return value;
  };
  const atom = () => {
    const token = tokens.shift();
    if (token !== "(") return sizes.get(token) ?? Number(token);
    const value = sum();
    return tokens.shift() === ")" ? value : fail();
  };
  const product = level(
    { "*": (a, b) => a * b, "/": (a, b) => Math.trunc(a / b), "%": (a, b) => a % b }, atom);
  const sum = level({ "+": (a, b) => a + b, "-": (a, b) => a - b }, product);
  const size = sum();
  if (tokens.length || !Number.isInteger(size) || size < 0) fail();
  if (size > mostElements) throw new Error(`${size} elements are over the limit of ${mostElements}`);
  return size;
}

/** A number as JSON text, so that one of 64 bits keeps all its digits. */
function numberOf(text) {
  const word = text.trim().toLowerCase();
  const special = new Map([["nan", '"NaN"'], ["inf", '"Infinity"'], ["-inf", '"-Infinity"'],
    ["true", "1"], ["false", "0"], ["-0", "-0.0"]]);
  if (special.has(word)) return special.get(word);
  if (/^(-?\d+|0x[\da-f]+)$/.test(word)) return BigInt(word).toString();
  if (word === "" || !Number.isFinite(Number(word))) throw new Error(`"${text}" is not a number`);
  return String(Number(word));
}

const isComplex = (kind) => kind.startsWith("complex");
const isFloat = (kind) => kind.includes("float") || isComplex(kind);

/** As a list of its two parts. */
function complexOf(text) {
  const [, real = "0", imaginary] = text.replaceAll(" ", "").match(/^(?:(.*[^e])(?=[+-]))?\+?(.+)[ij]$/i) ?? [];
  return `[${imaginary ? [real, imaginary].map(numberOf) : [numberOf(text), 0]}]`;
}

/** The items between the first and the last character, which are brackets. */
function itemsOf(text) {
  const items = [""];
  let depth = 0;
  for (const letter of text.slice(1, -1)) {
    depth += "[{".includes(letter) - "]}".includes(letter);
    if (letter === "," && depth === 0) items.push("");
    else items[items.length - 1] += letter;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** The JSON of a parameter's element, or of a field. The server finds what is missing. */
function elementOf(text, { kind, record, shape = [] }) {
  if (!shape.length && !record) return isComplex(kind) ? complexOf(text) : numberOf(text);
  if (!/^(\[.*\]|\{.*\})$/.test(text)) throw new Error(`"${text}" is not a ${shape.length ? "list" : "struct"}`);
  if (shape.length) return `[${itemsOf(text).map((item) => elementOf(item, { kind, record, shape: shape.slice(1) }))}]`;
  let position = -1;
  return `{${itemsOf(text).map((item) => {
    const [, name, value = item] = item.match(/^\.?([^\s=[{]+)\s*=\s*(.*)$/) ?? [];
    position = name ? record.fields.findIndex((field) => field.name === name) : position + 1;
    const field = record.fields[position];
    if (!field) throw new Error(`"${item}" is for no field of ${record.name}`);
    return `${JSON.stringify(field.name)}:${elementOf(value, field)}`;
  })}}`;
}

/** An element, each of whose numbers `next` gives by its kind. */
function elementFrom(next, { kind, record, shape = [] }) {
  if (shape.length)
    return Array.from({ length: shape[0] }, () => elementFrom(next, { kind, record, shape: shape.slice(1) }));
  return record ? Object.fromEntries(record.fields.map((field) => [field.name, elementFrom(next, field)])) : next(kind);
}

function numbersIn({ record, shape = [] }) {
  const each = record?.fields.reduce((sum, field) => sum + numbersIn(field), 0) ?? 1;
  return shape.reduce((count, length) => count * length, each);
}

/** The same numbers each time, and others for another name. */
function randomFor(name) {
  let state = [...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.codePointAt(0), 7);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function generate(generator, list, parameter, sizes) {
  const [size, ...bounds] = list.split(",");
  const length = evaluate(size, sizes);
  if (length * numbersIn(parameter) > mostElements) throw new Error(`the structs are over the limit of ${mostElements} numbers`);
  if (bounds.length && !(Number(bounds[0]) <= Number(bounds[1])))
    throw new Error("the bounds are unclear; write rand(N, LOW, HIGH)");
  const random = randomFor(parameter.name);
  const isFlag = (kind) => kind === "bool" && parameter.record;
  const draw = (kind) => {
    const usual = [0, isFloat(kind) || kind === "bool" ? 1 : 99];
    const [low, high] = bounds.length && !isFlag(kind) ? bounds.map(Number) : usual;
    return isFloat(kind) ? low + random() * (high - low) : low + Math.floor(random() * (high - low + 1));
  };
  const numberAt = (index) => (kind) => {
    if (generator === "rand") return isComplex(kind) ? [draw(kind), draw(kind)] : draw(kind);
    if (isComplex(kind)) return [index, 0];
    return isFlag(kind) ? index % 2 : index;
  };
  return Array.from({ length }, (_, i) => elementFrom(numberAt(generator === "range" ? i : 0), parameter));
}

function arrayOf(text, parameter, sizes) {
  const [, generator, list] = text.match(/^(rand|range|zeros)\((.*)\)$/) ?? [];
  if (generator) return JSON.stringify(generate(generator, list, parameter, sizes));
  if (/^".*"$/.test(text)) return JSON.stringify(text.slice(1, -1));
  if (!/^\[.*\]$/.test(text)) throw new Error(`"${text}" is not an array; write [1,2,3] or rand(n)`);
  return `[${itemsOf(text).map((item) => elementOf(item, parameter))}]`;
}

/** What an input holds until the user changes it. Empty leaves an output to the server. */
export function defaultFor(parameter, signature) {
  const extents = signature.parameters.map(({ extent }) => extent ?? "");
  if (parameter.indirection) {
    if (parameter.extent && !parameter.read_only) return "";
    return `rand(${parameter.extent?.replaceAll(" ", "") ?? 1000})`;
  }
  if (isComplex(parameter.kind)) return "0.6+0.8j";
  if (isFloat(parameter.kind)) return "0.5";
  const isSize = (extent) => extent.split(/\W+/).includes(parameter.name);
  if (extents.some((extent) => isSize(extent) && extent.includes("*"))) return "160";
  return extents.some(isSize) || parameter.name === "n" ? "1000" : parameter.kind === "bool" ? "1" : "50";
}

/** The JSON text of `args`, and the whole numbers among them by name. */
export function argumentsFor(signature, textOf) {
  const sizes = new Map();
  const members = [];
  const numbersFirst = [...signature.parameters].sort((a, b) => a.indirection - b.indirection);
  for (const parameter of numbersFirst) {
    const text = textOf(parameter).trim();
    if (!text) continue;
    try {
      const json = parameter.indirection ? arrayOf(text, parameter, sizes) : elementOf(text, parameter);
      if (/^\d+$/.test(json)) sizes.set(parameter.name, Number(json));
      members.push(`${JSON.stringify(parameter.name)}:${json}`);
    } catch (error) {
      throw new Error(`bad value for '${parameter.name}': ${error.message}`);
    }
  }
  return { json: `{${members}}`, sizes };
}

/** The length of a row, if the array's extent is a product. */
export function columnsOf(parameter, sizes) {
  const [, last] = parameter.extent?.match(/^[\w\s*]+\*\s*(\w+)$/) ?? [];
  return sizes.get(last) ?? (Number(last) || 0);
}
