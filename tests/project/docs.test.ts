// A block's first line may name its file, as a comment. A block after `<!-- continued -->` joins the one before it.
// What a page's fragments take for granted is declared in tests/fixtures/docs, under the page's name.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { MAIN, retick, ROOT, tempFolder } from "../support/cli.ts";
import { typeErrors } from "./type-errors.ts";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const joined = (page) => read(page).replace(/^```\n(?:(?!^```)[^])*?<!-- continued -->\s+```ts\n/gm, "");
const blocksOf = (page, language) =>
  [...joined(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);
const filesOf = (page) =>
  blocksOf(page, "ts").map((code, index) => [/^\/\/ ([\w/.-]+\.ts)\n/.exec(code)?.[1] ?? `block-${index}.ts`, code]);

function typeErrorsOf(page) {
  // They stand beside the contexts, so that a context can import a page's own file.
  const folder = join(ROOT, "tests/fixtures/docs");
  const typescript = filesOf(page).filter(([name]) => !name.startsWith("assembly/"));
  const blocks = new Map(typescript.map(([name, code]) => [join(name.startsWith("src/") ? ROOT : folder, name), code]));
  const context = join(folder, page.replace(/^docs\/|\.md$/g, "") + ".ts");
  return typeErrors(blocks, context);
}

/** Writes a page's files to a folder and runs its shell lines there. Gives the folder. */
function follow(page) {
  const cwd = tempFolder();
  for (const [name, code] of filesOf(page)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), code);
  }
  const lines = blocksOf(page, "sh").flatMap((code) => code.trim().split("\n"));
  expect(lines.length).toBeGreaterThan(2);
  for (const line of lines) {
    const command = line.replace(/^(npx )?retick/, `"${process.execPath}" "${MAIN}"`);
    const { status, stderr } = spawnSync(command, { cwd, shell: true, encoding: "utf8" });
    expect(status, `${line}\n${stderr}`).toBe(Number(/# exits with (\d)/.exec(line)?.[1] ?? 0));
  }
  return cwd;
}

describe.each(PAGES)("%s", (page) => {
  if (filesOf(page).length > 0) it("has TypeScript that type-checks", () => expect(typeErrorsOf(page)).toBe(""));

  it("has links that lead somewhere", () => {
    const broken = [...read(page).matchAll(/\]\(([^):]+?)?(?:#([\w-]+))?\)/g)].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(join(ROOT, target))) return true;
      const anchors = anchor
        ? [...read(target).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
            title
              .toLowerCase()
              .replace(/[^\w -]/g, "")
              .replaceAll(" ", "-"),
          )
        : [];
      return anchor && !anchors.includes(anchor);
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

it("the README lists every page", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

it("the tutorial can be followed", () => {
  const cwd = follow("docs/tutorial.md");
  const hooks = pathToFileURL(join(ROOT, "bench/register.js"));
  expect(spawnSync(process.execPath, ["--import", hooks.href, "play.ts"], { cwd, encoding: "utf8" }).stdout).toMatch(
    /\nok [1-9]\d*\n$/,
  );
});

it("the commands of docs/compiler.md work", () => {
  expect(existsSync(join(follow("docs/compiler.md"), "rain.wasm"))).toBe(true);
});

it("the kernel of docs/kernels.md builds and matches, and is stale once it is edited", () => {
  const cwd = follow("docs/kernels.md");
  const kernel = join(cwd, "assembly/index.ts");
  const run = () => retick(["run", "--sim", "simulation.ts", "--ticks", 1], { cwd });
  writeFileSync(kernel, readFileSync(kernel, "utf8").replaceAll("\n", "\r\n"));
  expect(run().status).toBe(0);
  writeFileSync(kernel, readFileSync(kernel, "utf8").replace("f32x4.sub", "f32x4.add"));
  expect(run()).toMatchObject({ status: 2, stderr: expect.stringMatching(/\(fall\) are stale.*retick build/) });
});
