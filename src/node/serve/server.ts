import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { messageOf, RetickError } from "../../errors.ts";
import type { GatheredSite } from "./gather-site.ts";
import { SITE_FILE } from "./site.ts";

const LOOPBACK = "127.0.0.1";
/** A browser keeps runs by address, so the port is the same each time if it can be. */
export const USUAL_PORT = 7425;
/** Any other name is some site's own, pointed at loopback so that its pages may read the files. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const HEADERS = {
  "Cache-Control": "no-store",
  "X-Content-Type-Options": "nosniff",
  "Cross-Origin-Resource-Policy": "same-origin",
  // An isolated page gets a clock fine enough to time one system.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

async function answer(
  gathered: GatheredSite,
  { method, url = "/", headers }: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const send = (status: number, body: Uint8Array | string, extension = ".txt"): void => {
    response
      .writeHead(status, { ...HEADERS, "Content-Type": TYPES[extension] ?? "application/octet-stream" })
      .end(body);
  };
  if (!OWN_HOST.test(headers.host ?? "")) return send(403, `Open this page at ${LOOPBACK} or localhost.\n`);
  if (method !== "GET" && method !== "HEAD") {
    response.setHeader("Allow", "GET, HEAD");
    return send(405, "This server only gives files.\n");
  }
  const name = url.split("?")[0].slice(1) || "index.html";
  const { site, files } = gathered.now();
  const body = name === SITE_FILE ? JSON.stringify(site) : await files.get(name);
  return body ? send(200, body, extname(name)) : send(404, "There is no such file.\n");
}

/** Serves on loopback until the process ends, and gives the page's address. Port 0 is any free one. */
export async function serve(gathered: GatheredSite, port?: number): Promise<string> {
  const server = createServer((request, response) => answer(gathered, request, response));
  const listen = (on: number): Promise<unknown> => once(server.listen(on, LOOPBACK), "listening");
  const listening = port === undefined ? listen(USUAL_PORT).catch(() => listen(0)) : listen(port);
  await listening.catch((cause: NodeJS.ErrnoException) => {
    const why = cause.code === "EADDRINUSE" ? "another program has it" : messageOf(cause);
    throw new RetickError("io", `Port ${port ?? USUAL_PORT} cannot be used: ${why}. Choose another with --port.`, {
      cause,
    });
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
}
