import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAIN, ROOT, tempFolder } from "../support/cli.ts";

test("the guide from a model to a plot can be followed, and shows what its commands give", () => {
  const [guide, cwd] = [readFileSync(join(ROOT, "docs/experiments.md"), "utf8"), tempFolder()];
  const blocks = (language) =>
    [...guide.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)\\n\`\`\``, "gms"))].map(([, code]) => code);
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  cpSync(join(ROOT, "examples/agents"), join(cwd, "examples/agents"), { recursive: true });
  let printed = "";
  for (const line of blocks("sh").flatMap((code) => code.split("\n"))) {
    const command = line.replace("npx retick", `"${process.execPath}" "${MAIN}"`);
    const { status, stdout, stderr } = spawnSync(command, { cwd, shell: true, encoding: "utf8" });
    expect(status, `${line}\n${stderr}`).toBe(line.endsWith("# exits with 1") ? 1 : 0);
    printed += stdout;
  }
  const [measure, summary, triage] = blocks("text");
  expect(read("model.ts")).toContain(measure.replaceAll("\n", "\n  "));
  expect(printed).toContain(summary);
  expect(printed).toContain(triage);
  const [heading, row] = blocks("csv")[0].split("\n");
  expect(read("meals.csv").split("\n")).toEqual(expect.arrayContaining([heading, row]));
  expect(printed).toContain(`state hash    ${row.split(",").at(-2)}`);
  expect(read("meals.svg")).toBe(readFileSync(join(ROOT, "docs/images/meals.svg"), "utf8"));
});
