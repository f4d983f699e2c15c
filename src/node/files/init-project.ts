import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { writeFolder } from "./files.ts";
import { PACKAGE_ROOT } from "../../compiler/package-root.ts";

interface Manifest {
  readonly version: string;
  readonly files: readonly string[];
  readonly devDependencies: Readonly<Record<string, string>>;
}

/** The files under `path`, by their names from `root`. */
function filesUnder(root: string, path = ""): string[] {
  const full = join(root, path);
  if (!statSync(full).isDirectory()) return [path.replaceAll(sep, "/")];
  return readdirSync(full).flatMap((name) => filesUnder(root, join(path, name)));
}

/** This copy of the engine as a package. It is already built, so it has no scripts. */
function packEngine(manifest: Manifest): Uint8Array {
  // The entries with a ! leave out Python's caches.
  const names = [...manifest.files.filter((path) => !path.startsWith("!")), "README.md", "LICENSE"]
    .flatMap((path) => filesUnder(PACKAGE_ROOT, path))
    .filter((name) => !/\/(__pycache__|\.\w+_cache)\//.test(name));
  const files = names.map((name) => ({ name: `package/${name}`, data: readFileSync(join(PACKAGE_ROOT, name)) }));
  const data = JSON.stringify({ ...manifest, scripts: {} }, null, 2);
  return gzipSync(createTar([{ name: "package/package.json", data }, ...files], { attrs: { mode: "644" } }));
}

function projectManifest(folder: string, engine: string, { devDependencies }: Manifest): string {
  const command = (name: string, rest = ""): string => `retick ${name} --sim simulation.ts${rest}`;
  const manifest = {
    name:
      basename(resolve(folder))
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, "-")
        .replace(/^-|-$/g, "") || "simulation",
    private: true,
    type: "module",
    scripts: {
      build: "retick build",
      test: "tsc && retick build --strict && vitest run",
      play: command("play"),
      start: command("run"),
      record: command("record", " -o run.rtk --force"),
      verify: command("verify", " run.rtk"),
      view: command("view", " run.rtk"),
      ...Object.fromEntries(["parity", "check", "bench"].map((name) => [name, command(name)])),
    },
    dependencies: { retick: engine },
    devDependencies: { typescript: devDependencies.typescript, vitest: devDependencies.vitest },
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

/**
 * Writes a small project, and gives its files' names. With no `engine`, an npm specifier, the project gets a packed copy
 * of the running engine, so that it installs wherever that came from.
 */
export async function initProject(folder: string, engine?: string): Promise<string[]> {
  const own: Manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
  const template = join(PACKAGE_ROOT, "templates", "project");
  const vendored = `vendor/retick-${own.version}.tgz`;
  // npm leaves files named .gitignore out of a package.
  const files = new Map<string, Uint8Array>(
    filesUnder(template).map((name) => [name.replace(/^gitignore$/, ".$&"), readFileSync(join(template, name))]),
  );
  files.set("package.json", Buffer.from(projectManifest(folder, engine ?? `file:${vendored}`, own)));
  if (engine === undefined) files.set(vendored, packEngine(own));

  await writeFolder(folder, files);
  return [...files.keys()];
}
