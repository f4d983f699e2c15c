// A module's objects and variables that change after loading. A system may use one as a buffer, if it reads nothing that
// it has not written in the same call. Each stands in the system as a virtual that starts out holding leftovers.

import type { Place } from "../ir/node.ts";
import { makeBuffer } from "../library/buffer.ts";
import { makeCollection } from "../library/collections.ts";
import { heapElementsFor, tableView } from "../library/typed-arrays.ts";
import { ANY_KEY } from "../load/changes.ts";
import type { Script, Variable } from "../load/script.ts";
import { callLibrary } from "./calls.ts";
import { START_OVER, type Pass } from "./pass.ts";
import { settled } from "./pattern.ts";
import { newBox, readBinding, writeBox } from "./scope.ts";
import { idOf, known, optionsOf, type Leftover, type Value, type Virtual } from "./values.ts";

const OUTSIDE_STATE = "Keep what changes in a resource or a setting, and leave constants unchanged.";
const LONGEST_TUPLE = 64;
/** A buffer has this key, with a leftover in it, if an earlier call may have added or removed keys. */
export const OTHER_KEYS = "#*";

export const leftoverIn = (name: unknown): string => `${name} may still hold what an earlier call left in it`;
const where = ({ file, line }: Place): string => `${file.split(/[\\/]/).at(-1)}:${line}`;

function request(pass: Pass, buffer: object, name: string): Value {
  const virtual = pass.buffers.get(buffer);
  if (virtual && pass.func === pass) return virtual;
  const box = virtual && pass.bufferBoxes.get(buffer);
  if (box) return readBinding(pass, buffer, box);
  if (virtual && pass.lessons.boxed.has(buffer))
    pass.unsupported(
      `The module's buffer ${name} is used in a function that is compiled apart`,
      "Make it within the system.",
    );
  if (virtual) pass.lessons.boxed.add(buffer);
  pass.lessons.buffers.set(buffer, name);
  throw START_OVER;
}

/** Before a recursive function is called: puts the buffers that it names where it can find them. */
export function shareBuffers(pass: Pass): void {
  for (const [buffer, name] of pass.func === pass ? pass.lessons.buffers : []) {
    if (!pass.lessons.boxed.has(buffer)) continue;
    const box = pass.bufferBoxes.get(buffer) ?? newBox(pass, `buffer ${idOf(buffer)}`, name, false);
    pass.bufferBoxes.set(buffer, box);
    writeBox(pass, box, pass.buffers.get(buffer) as Virtual);
  }
}

/** Gives an object that has the variable as its `value`. */
export function bufferVariable(pass: Pass, script: Script, variable: Variable, write: () => Place): Value {
  const isTopLevel = variable.scope.block === (script.program as unknown) && variable.defs[0].type === "Variable";
  if (!isTopLevel || script.isExported(variable))
    pass.unsupported(`${variable.name} is assigned after loading, at ${where(write())}`, OUTSIDE_STATE);
  return request(pass, variable, variable.name);
}

export function noteExposure(pass: Pass, value: unknown): void {
  const name = pass.program.changes.exportOf(value);
  if (name !== undefined) pass.lessons.exposed ??= { name, place: pass.out.place?.() };
}

/** An array whose length is a leftover passes, since it may yet be emptied. */
export function refuseLeftover(pass: Pass, value: Value): Value {
  const own = value.kind === "choice" ? settled(value, pass.path) : value;
  if (own.kind === "choice") for (const option of optionsOf(own)) refuseLeftover(pass, option);
  if (own.kind !== "leftover") return value;
  const remedy = "Write it first in every call, or keep it in a resource if it must last.";
  return pass.unsupported(leftoverIn(own.name), remedy);
}

/** A lookup passes through a prototype or a class, and so depends on that one key of it. */
export function requireConstantKey(pass: Pass, holder: object, key: string): void {
  const change = pass.program.changes.of(holder);
  if (change && (change.escapes || change.keys.has(key) || change.keys.has(ANY_KEY)))
    pass.unsupported(`What holds ${key} ${change.how}, at ${where(change.place())}`, OUTSIDE_STATE);
}

function constantOf(pass: Pass, value: unknown): Value {
  if (typeof value !== "function") noteExposure(pass, value);
  return known(ArrayBuffer.isView(value) ? (tableView(value) ?? value) : value);
}

function canStandIn({ program }: Pass, buffer: object): boolean {
  if (program.changes.of(buffer)?.escapes || !Object.isExtensible(buffer)) return false;
  if (ArrayBuffer.isView(buffer)) return heapElementsFor(buffer) !== undefined;
  const builtin = [Array, Map, Set].find((type) => buffer instanceof type);
  if (builtin) return Object.getPrototypeOf(buffer) === builtin.prototype;
  return ![...program.reflection.privateFieldsOf(buffer).keys()].some((key) => key.endsWith("'"));
}

/** A value from loading, as the system sees it. */
export function lift(pass: Pass, value: unknown, name: string): Value {
  const change = typeof value === "object" || typeof value === "function" ? pass.program.changes.of(value) : undefined;
  // What a function holds is asked for key by key.
  if (!change || typeof value === "function") return constantOf(pass, value);
  noteExposure(pass, value);
  if (!canStandIn(pass, value as object))
    pass.unsupported(`${name} ${change.how}, at ${where(change.place())}`, OUTSIDE_STATE);
  return request(pass, value as object, name);
}

function typedStandIn(pass: Pass, array: ArrayBufferView, name: string): Virtual {
  const elements = known(heapElementsFor(array));
  return callLibrary(pass, makeBuffer, elements, known((array as Uint8Array).length), known(name)) as Virtual;
}

function standIn(pass: Pass, buffer: object, name: string): Virtual {
  const leftover: Leftover = { kind: "leftover", name };
  const site = `buffer ${name}`;
  const change = pass.program.changes.of(buffer);
  if (!change) return pass.make(Object.prototype, { keys: ["value"], values: [leftover] }, site);
  if (ArrayBuffer.isView(buffer)) return typedStandIn(pass, buffer, name);
  if (buffer instanceof Map || buffer instanceof Set)
    return pass.at(idOf(buffer), () =>
      callLibrary(pass, makeCollection, known(buffer instanceof Map), known(leftoverIn(name))),
    ) as Virtual;
  const hidden = Array.isArray(buffer) ? new Map() : pass.program.reflection.privateFieldsOf(buffer);
  const held = (key: string): Value => {
    const { value = hidden.get(key), get, set } = Object.getOwnPropertyDescriptor(buffer, key) ?? {};
    if (get || set) return { kind: "accessor", get: get && known(get), set: set && known(set) };
    if (change.keys.has(key) || change.keys.has(ANY_KEY)) return leftover;
    return typeof value === "object" && pass.program.changes.of(value)
      ? standInFor(pass, value as object, `${name}.${key}`)
      : constantOf(pass, value);
  };
  if (!Array.isArray(buffer)) {
    const own = [...Object.getOwnPropertyNames(buffer), ...hidden.keys()];
    const isOpen =
      [...change.keys].some((key) => !own.includes(key)) || Reflect.ownKeys(buffer).length > Object.keys(buffer).length;
    const keys = [...new Set([...own, ...change.keys])].filter((key) => key !== ANY_KEY);
    const contents = {
      keys: [...keys, ...(isOpen ? [OTHER_KEYS] : [])],
      values: [...keys.map(held), ...(isOpen ? [leftover] : [])],
    };
    return pass.make(Object.getPrototypeOf(buffer), contents, site);
  }
  // Its length is then a leftover too, until the system sets it.
  if (change.keys.has("length") || buffer.length > LONGEST_TUPLE)
    return pass.make(Array.prototype, { values: [leftover], isMoved: true }, site);
  return pass.list(
    buffer.map((_, index) => held(String(index))),
    site,
  );
}

function standInFor(pass: Pass, buffer: object, name: string): Value {
  if (pass.program.changes.of(buffer) && !canStandIn(pass, buffer)) return { kind: "leftover", name };
  noteExposure(pass, buffer);
  if (!pass.buffers.has(buffer)) pass.buffers.set(buffer, standIn(pass, buffer, name));
  return pass.buffers.get(buffer) as Virtual;
}

export function openBuffers(pass: Pass): void {
  for (const [buffer, name] of pass.lessons.buffers) standInFor(pass, buffer, name);
}
