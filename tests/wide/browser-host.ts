import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { afterAll } from "vitest";
import { ROOT } from "../support/cli.ts";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const FOLDER = "/some/folder/";

const hosts = [];
afterAll(() => hosts.splice(0).forEach((host) => host.close().closeAllConnections()));

async function listen(answer) {
  const host = createServer(({ url }, response) => {
    const name = url.startsWith(FOLDER)
      ? decodeURIComponent(url.slice(FOLDER.length).split("?")[0]) || "index.html"
      : "";
    const [body, headers] = answer(name);
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { ...headers, "Content-Type": type }).end(body);
  });
  hosts.push(host);
  await once(host.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${host.address().port}${FOLDER}`;
}

/** Serves a folder as it is at each request, and lets a browser keep every file for a day. */
export const cachingHost = (folder) =>
  listen((name) => [
    existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : undefined,
    { "Cache-Control": "max-age=86400" },
  ]);

/** A plain static host, with the shipped page and `extras` in a folder below its root. Gives that folder's address. */
export async function staticHost(extras, headers = {}) {
  const page = join(ROOT, "dist/page");
  const files = {
    ...Object.fromEntries(readdirSync(page).map((name) => [name, readFileSync(join(page, name))])),
    ...extras,
  };
  return listen((name) => [files[name], headers]);
}
