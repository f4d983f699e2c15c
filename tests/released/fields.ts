// Every field that a script can read, one line each: where it is printed or stored, its path, and its type.

import { sampleOutputs } from "./outputs.ts";

function typeOf(value) {
  if (typeof value === "symbol") return value.description;
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/** A list's elements share the path `[]`, so it has a line for each type that they take. */
function* fieldsOf(value, path) {
  const type = typeOf(value);
  if (path !== "") yield `${path} ${type}`;
  if (type === "array") for (const element of value) yield* fieldsOf(element, `${path}[]`);
  if (type !== "object") return;
  for (const [name, member] of Object.entries(value))
    yield* fieldsOf(member, /^\w+$/.test(name) ? `${path}.${name}` : `${path}[${JSON.stringify(name)}]`);
}

/** `root` is the folder of the built package to ask. */
export async function fields(root) {
  const samples = Object.entries(await sampleOutputs(root));
  const lines = samples.flatMap(([name, sample]) => [...fieldsOf(sample, "")].map((field) => `${name}: ${field}`));
  return [...new Set(lines)].sort();
}
