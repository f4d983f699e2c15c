import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { CompiledModule } from "../../src/wasm/compiled-format.ts";
import { project } from "../compiler/kernels/project.ts";
import { retick, tempFolder } from "../support/cli.ts";
import { counter } from "../support/planted-cache.ts";
import { serving } from "./serving.ts";

const cwd = tempFolder();

/** Unlike `fetch`, it sends the path and the Host header as they are. */
function statusOf(url, options) {
  return new Promise((resolve, reject) => {
    request(url, options, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end();
  });
}

const bytesAt = async (url, path) => Buffer.from(await (await fetch(url + path)).arrayBuffer());
const siteAt = async (url) => JSON.parse(await bytesAt(url, "site.json"));

describe("view", () => {
  let url;
  beforeAll(async () => {
    for (const name of ["given.rtk", "other.rtk"]) retick(["record", "--ticks", 10, "-o", name], { cwd });
    url = await serving(["view", "given.rtk", "--backend", "ts"], { cwd });
  });

  it("prints an address on loopback, where the page and the recording are", async () => {
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    const page = await fetch(`${url}?seed=1`);
    expect(page.headers.get("content-type")).toMatch(/^text\/html/);
    expect(await page.text()).toContain("<title>retick</title>");
    const { recordings, backend } = await siteAt(url);
    expect([recordings.map(({ name }) => name), backend]).toEqual([["given.rtk"], "ts"]);
    expect(await bytesAt(url, recordings[0].url)).toEqual(readFileSync(join(cwd, "given.rtk")));
  });

  it.each([
    "/other.rtk",
    "/given.rtk",
    "/recordings/run.rtk",
    "/../version.js",
    "/%2e%2e/version.js",
    "/%",
    "/recordings",
  ])("has nothing at %s", async (path) => expect(await statusOf(url, { path })).toBe(404));

  it("answers only to its own names, and only gives", async () => {
    expect(await statusOf(url, { headers: { host: `localhost:${new URL(url).port}` } })).toBe(200);
    expect(await statusOf(url, { headers: { host: "localhost.example" } })).toBe(403);
    expect(await statusOf(url, { method: "PUT" })).toBe(405);
  });

  it("writes what it would serve to a folder, and replaces nothing unasked", async () => {
    const write = (...flags) => retick(["view", "given.rtk", "--backend", "ts", "-o", "site", ...flags], { cwd });
    const { files } = write("--json").json;
    expect(files).toEqual(expect.arrayContaining(["index.html", "site.json", (await siteAt(url)).recordings[0].url]));
    for (const name of files.filter((name) => name !== "site.json"))
      expect(readFileSync(join(cwd, "site", name)).equals(await bytesAt(url, name))).toBe(true);
    expect(write()).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/site already has .* Nothing was written/),
    });
    expect(write("--force").status).toBe(0);
  });

  it("names files by their content, and takes away those of the site that it replaces", () => {
    const write = (file) => retick(["view", file, "-o", "again", "--force", "--json"], { cwd }).json.files;
    const first = write("given.rtk");
    writeFileSync(join(cwd, "again", "notes-0123456789abcdef.txt"), "mine");
    const second = write("other.rtk");
    const unhashed = second.filter((name) => !/-([\da-f]{16}|[\dA-Z]{8})\.\w+$/.test(name));
    expect(unhashed.sort()).toEqual(["index.html", "licences.txt", "site.json"]);
    const gone = first.filter((name) => !existsSync(join(cwd, "again", name)));
    expect([gone, second.length]).toEqual([first.filter((name) => name.endsWith(".rtk")), first.length]);
    expect(existsSync(join(cwd, "again", "notes-0123456789abcdef.txt"))).toBe(true);
  });

  it("takes the same port each time, as the browser keeps runs by it, or else any", async () => {
    await serving(["play"], { port: [] });
    expect(retick(["play", "--no-open", "--port", 7425]).stderr).toMatch(/Port 7425 cannot be used/);
    expect(new URL(await serving(["play"], { port: [] })).port).not.toBe("7425");
  });

  it("says when its port is taken", () => {
    const { status, stderr } = retick(["play", "--no-open", "--port", new URL(url).port]);
    expect(status).toBe(2);
    expect(stderr).toMatch(/Port \d+ cannot be used: another program has it/);
  });
});

describe("a wrong call", () => {
  const simulation = (name, imports, members = "") => {
    const source = `import { defineSimulation, t } from "retick"; ${imports}
      export default defineSimulation({ id: "x", systems: [function idle() {}], ${members} });`;
    writeFileSync(join(cwd, name), source);
    return ["--sim", name];
  };

  it.each([
    [["view", "none.rtk"], /none.rtk cannot be read: it does not exist/],
    [["view", "a", "b", "c"], /too many arguments/],
    [["play", "--port", 70000], /--port.*65535 or less/],
    [["play", ...simulation("files.ts", 'import "node:fs";')], /files.ts cannot be bundled for the browser.*node:fs/],
    [["play", ...simulation("node.ts", 'import "retick/node";')], /"retick\/node" is not there in a browser/],
    [["play", ...simulation("map.ts", "", "assets: { map: t.bytes }")], /asset "map" is missing/],
  ])("%j is refused before anything is served", (args, message) => {
    const { status, stdout, stderr } = retick([...args, "--no-open"], { cwd });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(message);
  });
});

describe("a user's systems", () => {
  writeFileSync(join(cwd, "counter.ts"), counter(1));
  const formsIn = (bytes) => CompiledModule.in(new WebAssembly.Module(bytes)).manifest.steps[0];

  it("are served once they are compiled", async () => {
    const url = await serving(["play", "--sim", "counter.ts"], { cwd });
    const bytes = await bytesAt(url, (await siteAt(url)).systems.url);
    expect(formsIn(bytes)).toMatchObject({ name: "add", as: "compiled" });
    expect((await siteAt(url)).systems.isReady).toBe(true);
  });

  it("are in a page that is written out, unless --no-compile is given", () => {
    const siteOf = (folder, ...flags) => {
      retick(["play", "--sim", "counter.ts", "-o", folder, ...flags], { cwd });
      return JSON.parse(readFileSync(join(cwd, folder, "site.json"), "utf8"));
    };
    const { url, isReady } = siteOf("with").systems;
    expect([isReady, formsIn(readFileSync(join(cwd, "with", url))).as]).toEqual([true, "compiled"]);
    expect(readFileSync(join(cwd, "with", url), "latin1")).not.toContain(cwd);
    expect(siteOf("without", "--no-compile").systems).toBeUndefined();
  });
});

it("a user's simulation comes with its assets, and without an engine of its own", async () => {
  const { folder, write } = project("workshop");
  write("table.bin", "abc");
  const url = await serving(["play", "--sim", "simulation.ts", "--asset", "table=table.bin", "--backend", "ts"], {
    cwd: folder,
  });
  const { simulation, assets, page } = await siteAt(url);
  expect(String(await bytesAt(url, assets.table))).toBe("abc");
  const source = String(await bytesAt(url, simulation));
  expect(source).toContain(`from "./${page.modules.retick}"`);
  expect(source).not.toContain("function defineSimulation");
  expect(await statusOf(url, { path: "/simulation.ts" })).toBe(404);
});
