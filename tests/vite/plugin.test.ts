import { createServer } from "vite";
import { describe, expect, it, onTestFinished } from "vitest";
import { plugin, simulationWith, viteProject } from "./project.ts";

async function serve(files) {
  const project = viteProject(files);
  const server = await createServer({
    ...project.config,
    server: { middlewareMode: true, ws: false },
    optimizeDeps: { noDiscovery: true },
    ssr: { external: ["retick"] },
  });
  onTestFinished(() => server.close());
  return { ...project, outcome: async () => (await server.ssrLoadModule("/program.ts")).outcome };
}

describe("the Vite plugin", () => {
  it("compiles the systems, and again after each edit of a module that they import", async () => {
    const { write, outcome, warnings } = await serve();
    expect([await outcome(), warnings]).toEqual(["add compiled true 10", []]);
    write("rules.ts", "export const STEP = ;");
    await expect.poll(() => outcome().catch(() => "broken"), { timeout: 60_000 }).toBe("broken");
    write("rules.ts", "export const STEP = 3;");
    await expect.poll(() => outcome().catch(String), { timeout: 60_000 }).toBe("add compiled true 30");
  });

  it.each([
    { "simulation.ts": simulationWith("export { game as default };") },
    { "simulation.ts": 'export { game as default } from "./game.ts";', "game.ts": simulationWith("export { game };") },
  ])("finds a default export that is written as a list", async (files) => {
    expect(await (await serve(files)).outcome()).toBe("add compiled true 10");
  });

  it("leaves as TypeScript what may load otherwise in the page, and says so", async () => {
    const { outcome, warnings } = await serve({ "rules.ts": "export const STEP = import.meta.env ? 2 : 1;" });
    expect(await outcome()).toBe("add typescript false 20");
    expect(warnings).toEqual([expect.stringMatching(/simulation.ts are not compiled.*constants may differ/)]);
  });

  it("leaves as TypeScript what only Vite can load, and says so", async () => {
    const rules = 'import text from "./step.txt?raw"; export const STEP = Number(text);';
    const { outcome, warnings } = await serve({ "rules.ts": rules, "step.txt": "4" });
    expect(await outcome()).toBe("add typescript false 40");
    expect(warnings).toEqual([expect.stringMatching(/simulation.ts are not compiled.*cannot be loaded/)]);
  });

  it("refuses a wrong option, and a module that is not there", async () => {
    expect(() => plugin({ simulation: "a.ts" })).toThrow(/"simulation"/);
    expect(() => plugin({ sim: 3 })).toThrow(/must be a path/);
    const config = { ...viteProject().config, plugins: [plugin({ sim: "game.ts" })] };
    await expect(createServer(config)).rejects.toThrow(/game.ts does not exist/);
  });
});
