// A module's objects and variables that change after loading. A system may use one as a buffer, if it reads nothing that
// it has not written in the same call. Each stands in the system as a virtual that starts out holding leftovers.

import type { Place } from "../ir/node.ts";
import { tableView } from "../library/typed-arrays.ts";
import { ANY_KEY } from "../load/changes.ts";
import type { Script, Variable } from "../load/script.ts";
import { START_OVER, type Pass } from "./pass.ts";
import { known, type Leftover, type Value, type Virtual } from "./values.ts";

const OUTSIDE_STATE = "Keep what changes in a resource or a setting, and leave constants unchanged.";
const LONGEST_TUPLE = 64;

const where = ({ file, line }: Place): string => `${file.split(/[\\/]/).at(-1)}:${line}`;

function request(pass: Pass, buffer: object, name: string): Virtual {
  const virtual = pass.buffers.get(buffer);
  if (virtual && pass.func !== pass)
    pass.unsupported(`A recursive function uses the module's buffer ${name}`, "Make it within the system.");
  if (virtual) return virtual;
  pass.lessons.buffers.set(buffer, name);
  throw START_OVER;
}

export function bufferVariable(pass: Pass, { program }: Script, variable: Variable, write: () => Place): Virtual {
  const isTopLevel = variable.scope.block === (program as unknown) && variable.defs[0].type === "Variable";
  const isExported = variable.defs.some(({ parent }) =>
    program.body.some((node) => "declaration" in node && node.declaration === parent),
  );
  if (!isTopLevel || isExported)
    pass.unsupported(`${variable.name} is assigned after loading, at ${where(write())}`, OUTSIDE_STATE);
  return request(pass, variable, variable.name);
}

function constantOf(pass: Pass, value: unknown): Value {
  const name = pass.program.changes.exportOf(value);
  if (name !== undefined) pass.lessons.exposed ??= { name, place: pass.out.place?.() };
  return known(ArrayBuffer.isView(value) ? (tableView(value) ?? value) : value);
}

/** A value from loading, as the system sees it. */
export function lift(pass: Pass, value: unknown, name: string): Value {
  const change = typeof value === "object" || typeof value === "function" ? pass.program.changes.of(value) : undefined;
  if (!change) return constantOf(pass, value);
  const isPlain = typeof value === "object" && !(value instanceof Map || value instanceof Set);
  if (change.escapes || !isPlain) pass.unsupported(`${name} ${change.how}, at ${where(change.place())}`, OUTSIDE_STATE);
  return request(pass, value as object, name);
}

type TypedStandIn = (array: ArrayBufferView, name: string) => Value;

function standIn(pass: Pass, buffer: object, name: string, typed: TypedStandIn): Virtual {
  const leftover: Leftover = { kind: "leftover", name };
  const site = `buffer ${name}`;
  const change = pass.program.changes.of(buffer);
  if (!change) return pass.make(null, { values: [leftover] }, site);
  if (ArrayBuffer.isView(buffer)) return typed(buffer, name) as Virtual;
  const held = (key: string): Value => {
    const value: unknown = Reflect.get(buffer, key);
    if (change.keys.has(key) || change.keys.has(ANY_KEY)) return leftover;
    return pass.program.changes.of(value)
      ? standInFor(pass, value as object, `${name}.${key}`, typed)
      : constantOf(pass, value);
  };
  if (!Array.isArray(buffer)) {
    const keys = [...new Set([...Object.keys(buffer), ...[...change.keys].filter((key) => key !== ANY_KEY)])];
    return pass.make(Object.getPrototypeOf(buffer), { keys, values: keys.map(held) }, site);
  }
  // Its length is then a leftover too, until the system sets it.
  if (change.keys.has("length") || buffer.length > LONGEST_TUPLE)
    return pass.make(Array.prototype, { values: [leftover], isMoved: true }, site);
  return pass.list(
    buffer.map((_, index) => held(String(index))),
    site,
  );
}

function standInFor(pass: Pass, buffer: object, name: string, typed: TypedStandIn): Value {
  if (pass.program.changes.of(buffer)?.escapes || buffer instanceof Map || buffer instanceof Set)
    return { kind: "leftover", name };
  if (!pass.buffers.has(buffer)) pass.buffers.set(buffer, standIn(pass, buffer, name, typed));
  return pass.buffers.get(buffer) as Virtual;
}

export function openBuffers(pass: Pass, typed: TypedStandIn): void {
  for (const [buffer, name] of pass.lessons.buffers) standInFor(pass, buffer, name, typed);
}
