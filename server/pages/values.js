// What the inputs start with, and how outputs read. Only the server parses a value.

const isComplex = (kind) => kind.startsWith("complex");
const isFloat = (kind) => kind.includes("float") || isComplex(kind);

/** What an input holds until the user changes it. Empty leaves an output to the server. */
export function defaultFor(parameter, signature) {
  const extents = signature.parameters.map(({ extent }) => extent ?? "");
  if (parameter.indirection) {
    if (parameter.extent && !parameter.read_only) return "";
    return `${parameter.kind === "void" ? "float32:" : ""}rand(${parameter.extent?.replaceAll(" ", "") ?? 1000})`;
  }
  if (isComplex(parameter.kind)) return "0.6+0.8j";
  if (isFloat(parameter.kind)) return "0.5";
  const isSize = (extent) => extent.split(/\W+/).includes(parameter.name);
  if (extents.some((extent) => isSize(extent) && extent.includes("*"))) return "160";
  return extents.some(isSize) || parameter.name === "n" ? "1000" : parameter.kind === "bool" ? "1" : "50";
}

/** The length of a row, if the array's extent is a product. `numbers` are those of the call. */
export function columnsOf(parameter, numbers = {}) {
  const [, last] = parameter.extent?.match(/\*\s*(\w+)$/) ?? [];
  return Number(Object.hasOwn(numbers, last) ? numbers[last] : last) || 0;
}

/** Past 2^53 an integer is kept as its digits. It is a reviver for JSON.parse. */
export function keepDigits(_, value, context) {
  return Number.isSafeInteger(value) || !/^-?\d+$/.test(context?.source) ? value : context.source;
}

const precisions = new Map([["float32", 24], ["complex64", 24], ["float16", 11], ["bfloat16", 8]]);

/** With the fewest digits that no other number of its kind is nearer to. A whole one has them all. */
function formatReal(value, kind) {
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "number" || !precisions.has(kind) || Number.isSafeInteger(value)) return String(value);
  // The gap to the next number, which is the smaller one below a power of two.
  const gap = 2 ** (Math.ceil(Math.log2(Math.abs(value))) - precisions.get(kind));
  for (let digits = 1; digits < 17; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.abs(short - value) < gap / 2) return String(short);
  }
  return String(value);
}

export function formatNumber(value, kind) {
  if (!Array.isArray(value)) return formatReal(value, kind);
  return `${value.map((part) => formatReal(part, kind)).join("+").replace("+-", "-")}j`;
}

/** An element of a parameter, or a field. */
export function formatElement(value, { kind, record, shape = [] }) {
  if (shape.length) return `[${value.map((item) => formatElement(item, { kind, record, shape: shape.slice(1) })).join(", ")}]`;
  if (!record) return formatNumber(value, kind);
  return `{${record.fields.map((field) => `${field.name}=${formatElement(value[field.name], field)}`).join(", ")}}`;
}
