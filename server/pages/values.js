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
  if (generator !== "rand") return Array.from({ length }, (_, i) => (generator === "range" ? i : 0));
  const isFloat = parameter.kind.startsWith("float");
  const usual = [0, isFloat || parameter.kind === "bool" ? 1 : 99];
  const [low, high] = bounds.length ? bounds.map(Number) : usual;
  if (!(low <= high)) throw new Error("the bounds are unclear; write rand(N, LOW, HIGH)");
  const random = randomFor(parameter.name);
  return Array.from({ length }, () =>
    isFloat ? low + random() * (high - low) : low + Math.floor(random() * (high - low + 1)));
}

function arrayOf(text, parameter, sizes) {
  const [, generator, list] = text.match(/^(rand|range|zeros)\((.*)\)$/) ?? [];
  if (generator) return `[${generate(generator, list, parameter, sizes)}]`;
  if (/^".*"$/.test(text)) return JSON.stringify(text.slice(1, -1));
  if (!/^\[.*\]$/.test(text)) throw new Error(`"${text}" is not an array; write [1,2,3] or rand(n)`);
  return `[${text.slice(1, -1).split(",").filter((item) => item.trim()).map(numberOf)}]`;
}

/** What an input holds until the user changes it. Empty leaves an output to the server. */
export function defaultFor(parameter, signature) {
  const extents = signature.parameters.map(({ extent }) => extent ?? "");
  if (parameter.indirection) {
    if (parameter.extent && !parameter.read_only) return "";
    return `rand(${parameter.extent?.replaceAll(" ", "") ?? 1000})`;
  }
  if (parameter.kind.startsWith("float")) return "0.5";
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
      const json = parameter.indirection ? arrayOf(text, parameter, sizes) : numberOf(text);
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
