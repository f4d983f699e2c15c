import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { afterAll } from "vitest";
import { MAIN } from "../support/cli.ts";

const servers = [];
afterAll(() => servers.splice(0).forEach((server) => server.kill()));

export async function stopNewest() {
  const server = servers.pop();
  server.kill();
  await once(server, "exit");
}

/** Starts `retick play` or `retick view` until the test file ends, and gives the address that it prints. */
export async function serving(args, { port = ["--port", "0"], ...options } = {}) {
  const server = spawn(process.execPath, [MAIN, ...args.map(String), "--no-open", ...port], options);
  servers.push(server);
  let stderr = "";
  server.stderr.on("data", (text) => (stderr += text));
  for await (const line of createInterface(server.stdout)) return line;
  throw new Error(`retick ${args.join(" ")} printed no address. ${stderr}`);
}
