// Loading may read the environment, a file or a clock. The same source may then make other constants, so such a build
// carries a digest of the values that it saw, and is used only where loading made the same.

import { createHash } from "node:crypto";
import type { Definition } from "../../sim/definition.ts";
import { contentsOf, isThing } from "./heap-graph.ts";
import type { Imported } from "./import-simulation.ts";
import { Reflection } from "./reflection.ts";
import type { Script } from "./script.ts";

const PURE_GLOBALS =
  /^(undefined|NaN|Infinity|Math|Number|Boolean|BigInt|String|Symbol|Object|Array|Map|Set|JSON|URL|console|isNaN|isFinite|parseInt|parseFloat|structuredClone|DataView|ArrayBuffer|Text(En|De)coder|\w*Error|\w+\d+(Clamped)?Array)$/;

function reachesHost({ globals, program, text }: Script): boolean {
  const importsBuiltin = program.body.some(
    (node) =>
      "source" in node &&
      /^(node:|[a-z_/]+$)/.test(String(node.source?.value ?? ".")) &&
      !/^(retick|bitecs)\b/.test(String(node.source?.value)),
  );
  return (
    importsBuiltin ||
    globals.some(({ name }) => !PURE_GLOBALS.test(name)) ||
    /Math\.random|\brandom\b[^\n]*= *Math\b|import\s*\(|import\.meta(?!\.url)|toLocale|localeCompare/.test(
      text.replace(/\/\/# source.*/, ""),
    )
  );
}

export const dependsOnHost = ({ userScripts }: Reflection): boolean => userScripts.some(reachesHost);

export function witnessOf(reflection: Reflection, { schema, behaviour }: Definition): string {
  const hash = createHash("sha256");
  const seen = new Map<unknown, number>([
    [schema, 0],
    [behaviour, 1],
  ]);
  const note = (value: unknown): void => {
    if (isThing(value) && !seen.has(value)) seen.set(value, seen.size);
    hash.update(
      isThing(value)
        ? `#${seen.get(value)}`
        : `${typeof value} ${Object.is(value, -0) ? "-0" : JSON.stringify(String(value))}`,
    );
  };
  for (const value of seen.keys() as Iterable<object>) {
    const func = typeof value === "function" ? reflection.functionOf(value) : undefined;
    if (typeof value === "function") hash.update(String(Function.prototype.toString.call(value)));
    if (typeof value === "function" && (!func || ("script" in func && func.script.isEngine))) continue;
    if (value === globalThis || value === process) continue;
    if (ArrayBuffer.isView(value)) hash.update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    else hash.update(Reflect.ownKeys(value).map(String).join());
    if (func && "target" in func) [func.target, func.self, ...func.args].forEach(note);
    else
      for (const { resolved } of func?.script.scopeOf(func.node)?.through ?? [])
        if (resolved) note(func?.captured(resolved.name));
    [
      Object.getPrototypeOf(value),
      (value as { prototype?: unknown }).prototype,
      ...contentsOf(value, reflection),
    ].forEach(note);
  }
  return hash.digest("hex").slice(0, 32);
}

export function witnessFor({ files, definition }: Imported): string {
  const reflection = new Reflection([...files.keys()]);
  try {
    return witnessOf(reflection, definition);
  } finally {
    reflection.close();
  }
}
