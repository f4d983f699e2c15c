import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Parser, Program } from "assemblyscript";
import asc from "assemblyscript/asc";
import { RetickError } from "../../errors.ts";
import { checkAbi } from "./check-abi.ts";
import { checkGlobals, checkImports } from "./kernel-rules.ts";
import { PACKAGE_ROOT } from "../package-root.ts";

const ENTRY = "retick-entry.ts";
const RUNTIME = "retick-runtime";
const OUTPUT = "module.wasm";

function checks(): object {
  let program: Program;
  return {
    afterParse: ({ sources }: Parser) => checkGlobals(sources),
    afterInitialize: (initialized: Program) => void (program = initialized),
    afterCompile: () => checkAbi(program),
  };
}

/**
 * Compiles an entry file's text as if it lay in `folder`. Imports from "retick/…" always mean this copy of the engine,
 * whether or not the project has one installed. `sources` is given the text of each other file, by path.
 */
export async function compile(entry: string, folder: string, sources = new Map<string, string>()): Promise<Uint8Array> {
  const read = async (name: string, base: string): Promise<string | null> => {
    if (name === ENTRY) return entry;
    const own =
      name === `${RUNTIME}.ts`
        ? "assembly/runtime.ts"
        : /node_modules\/retick\/(.*)$/.exec(name.replaceAll("\\", "/"))?.[1];
    const path = own ? join(PACKAGE_ROOT, own) : resolve(base, name);
    const text = await readFile(path, "utf8").catch(() => null);
    if (text !== null && !own && name.endsWith(".ts")) sources.set(path, text);
    return text;
  };
  let binary: Uint8Array<ArrayBuffer> | undefined;
  const config = join(PACKAGE_ROOT, "asconfig.json");
  const options = { baseDir: folder, config, runtime: RUNTIME, outFile: OUTPUT };
  const args = [ENTRY, "--noColors", ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, value])];
  const { error, stderr } = await asc.main(args, {
    readFile: read,
    transforms: [checks() as never],
    writeFile: (_, contents) => void (binary = contents as Uint8Array<ArrayBuffer>),
  });
  if (error instanceof RetickError) throw error;
  if (error || !binary)
    throw new RetickError("build", `The kernels do not compile.\n\n${String(stderr).trim() || error?.message}`);
  checkImports(await WebAssembly.compile(binary));
  return binary;
}
