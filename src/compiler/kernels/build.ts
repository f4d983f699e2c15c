import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, RetickError } from "../../errors.ts";
import type { Definition } from "../../sim/definition.ts";
import { layoutPart } from "../../sim/fingerprint/declaration.ts";
import { KERNEL_PREFIX } from "../../wasm/core.ts";
import { LAYOUT_SECTION } from "../../wasm/module.ts";
import { customSection } from "../emit/sections.ts";
import { sourcesSection } from "../sources-section.ts";
import { write } from "../write.ts";
import { generateAccessors } from "./accessors.ts";
import { compile } from "./compile.ts";

export interface BuildOptions {
  /** The AssemblyScript file that exports the kernels. The accessors go to generated/world.ts beside it. */
  readonly kernels: string;
  /** Where the module goes: the definition's `wasm` unless given. */
  readonly out?: string;
  /** More custom sections for it. */
  readonly sections?: readonly Uint8Array[];
}

export interface Built {
  readonly accessors: string;
  readonly module: string;
  readonly bytes: number;
  readonly kernels: readonly string[];
}

export const kernelsOf = ({ systems }: Definition): string[] => [
  ...new Set(systems.flatMap(({ kernel }) => kernel ?? [])),
];

/** The wrappers hold each kernel to the signature that the engine calls. */
function entrySource(file: string, kernels: readonly string[]): string {
  const wrapper = (name: string): string =>
    `export function ${KERNEL_PREFIX}${name}($world: $World, $begin: i32, $end: i32): void { ${name}($world, $begin, $end); }`;
  return [
    `export * from "retick/assembly/core";`,
    `import { World as $World } from "./generated/world";`,
    `import { ${kernels.join(", ")} } from ${JSON.stringify(`./${basename(file, ".ts")}`)};`,
    ...kernels.map(wrapper),
  ].join("\n");
}

/** An error in the generated entry is about a kernel's export, and the compiler's words would point at no real file. */
function explain(error: unknown, { systems }: Definition, file: string): unknown {
  const message = messageOf(error);
  const missing = /has no exported member '(\w+)'/.exec(message)?.[1];
  const miscalled = new RegExp(`function ${KERNEL_PREFIX}(\\w+)\\(\\$world`).exec(message)?.[1];
  const system = systems.find(({ kernel }) => kernel && kernel === (missing ?? miscalled));
  if (!system) return error;
  const remedy = missing ? `Export it from ${file}.` : "It must take (world: World, begin: i32, end: i32).";
  return new RetickError("build", `The system "${system.name}" needs the kernel "${system.kernel}". ${remedy}`);
}

/** Generates a simulation's accessors, and compiles its kernels into one module with the core. */
export async function buildKernels(definition: Definition, options: BuildOptions): Promise<Built> {
  const { wasm } = definition.behaviour;
  const module = options.out ?? (wasm && fileURLToPath(wasm));
  if (!module) {
    const remedy = 'Add `wasm: new URL("./kernels.wasm", import.meta.url)` to it.';
    throw new RetickError(
      "build",
      `The definition of "${definition.id}" does not say where its module goes. ${remedy}`,
    );
  }
  const entry = resolve(options.kernels);
  // First, so that they are there to read while the kernels are being written.
  const accessors = join(dirname(entry), "generated", "world.ts");
  await write(accessors, generateAccessors(definition.schema));
  if (!existsSync(entry)) {
    throw new RetickError(
      "build",
      `${options.kernels} does not exist. Export the kernels from it, or name their file with --kernels.`,
    );
  }

  const kernels = kernelsOf(definition);
  const sources = new Map<string, string>();
  const compiled = await compile(entrySource(entry, kernels), dirname(entry), sources).catch((error: unknown) => {
    throw explain(error, definition, options.kernels);
  });
  // The layout's fingerprint stands for the accessors.
  sources.delete(accessors);
  const bytes = Buffer.concat([
    compiled,
    customSection(LAYOUT_SECTION, layoutPart(definition.schema)),
    sourcesSection("kernels", sources, module),
    ...(options.sections ?? []),
  ]);
  await write(module, bytes);
  return { accessors, module, bytes: bytes.length, kernels };
}
