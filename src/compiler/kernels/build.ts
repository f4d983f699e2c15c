import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, RetickError } from "../../errors.ts";
import type { Definition } from "../../sim/definition.ts";
import { layoutFingerprint } from "../../sim/fingerprints.ts";
import { KERNEL_PREFIX } from "../../wasm/core.ts";
import { LAYOUT_SECTION } from "../../wasm/module.ts";
import { sourceChecksum, SOURCES_SECTION, type Sources } from "../../wasm/sources.ts";
import { generateAccessors } from "./accessors.ts";
import { compile } from "./compile.ts";

export interface BuildOptions {
  /** The AssemblyScript file that exports the kernels. The accessors go to generated/world.ts beside it. */
  readonly kernels: string;
  /** Where the module goes: the definition's `wasm` unless given. */
  readonly out?: string;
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

/** The name is short, and the section's length is padded to four bytes of LEB128. */
function customSection(name: string, content: string): Uint8Array {
  const body = Buffer.from(String.fromCharCode(name.length) + name + content);
  const length = [0, 7, 14, 21].map((shift) => ((body.length >> shift) & 0x7f) | (shift < 21 ? 0x80 : 0));
  return Buffer.concat([Uint8Array.of(0, ...length), body]);
}

function describeSources(texts: ReadonlyMap<string, string>, module: string): Sources {
  const urlOf = (path: string): string => encodeURI(relative(dirname(module), path).replaceAll(sep, "/"));
  const files = [...texts].map(([path, text]) => [urlOf(path), sourceChecksum(text)]);
  return { module: urlOf(module), files: Object.fromEntries(files.sort()) };
}

async function write(path: string, contents: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, contents);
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
    customSection(LAYOUT_SECTION, layoutFingerprint(definition.schema)),
    customSection(SOURCES_SECTION, JSON.stringify(describeSources(sources, module))),
  ]);
  await write(module, bytes);
  return { accessors, module, bytes: bytes.length, kernels };
}
