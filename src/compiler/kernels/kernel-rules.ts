// What a kernel may not do, since it would keep state that no snapshot holds, or reach outside the world.

import { VariableStatement, type Source } from "assemblyscript";
import { RetickError } from "../../errors.ts";

const HOST_IMPORTS = ["memory", "fail", "abort", "trace"];

/** The top-level `let` and `var` of the user's own files. */
function mutableGlobals(sources: readonly Source[]): string[] {
  return sources.flatMap(({ isLibrary, statements, normalizedPath, text }) =>
    statements.flatMap((statement) => {
      if (isLibrary || !(statement instanceof VariableStatement)) return [];
      const { declarations, range } = statement;
      const isConst = /\bconst\b/.test(text.slice(range.start, declarations[0].name.range.start));
      return isConst ? [] : declarations.map(({ name }) => `${name.text} in ${normalizedPath}`);
    }),
  );
}

export function checkGlobals(sources: readonly Source[]): void {
  const globals = mutableGlobals(sources);
  if (globals.length === 0) return;
  const remedy = "No snapshot would hold it, and each thread would have its own. Use a const, a resource or scratch.";
  throw new RetickError("build", `A kernel cannot keep a mutable global: ${globals.join(", ")}. ${remedy}`);
}

export function checkImports(module: WebAssembly.Module): void {
  for (const { name } of WebAssembly.Module.imports(module)) {
    if (HOST_IMPORTS.includes(name)) continue;
    if (name === "allocate") {
      const remedy = "Use columns, scratch or world.temp() in place of arrays, strings and new objects.";
      throw new RetickError("build", `A kernel allocates memory, and a world has no heap. ${remedy}`);
    }
    const what = name === "seed" ? "Math.random" : `the host's ${name}`;
    const remedy = "Take time from world.tick, and random numbers from world.rng.";
    throw new RetickError("build", `A kernel calls ${what}, which a replay could not repeat. ${remedy}`);
  }
}
