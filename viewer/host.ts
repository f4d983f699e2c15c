// The files that lie beside the page.

import { RetickError } from "retick";
import { SITE_FILE, type Site } from "../src/node/serve/site.ts";

export const besidePage = (address: string): URL => new URL(address, import.meta.url);

export const UNREACHABLE = `The server at ${location.host} does not answer. Start it again, or check the connection.`;

async function download(address: string, name: string, cache: RequestCache): Promise<Uint8Array> {
  const refuse = (why: string, cause?: unknown): never => {
    throw new RetickError("io", `${name} cannot be loaded. ${why}`, { cause });
  };
  const unreachable = (cause: unknown): never => refuse(UNREACHABLE, cause);
  const url = besidePage(address);
  if (url.origin !== location.origin) refuse("It is on another host. Put it beside the page, or drop it here.");
  const response = await fetch(url, { cache }).catch(unreachable);
  if (!response.ok) refuse(`The server answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer().catch(unreachable));
}

const fetched = new Map<string, Uint8Array>();

/** For an address in site.json, whose content never changes. Once fetched, it needs the server no more. */
export async function fetchPart(address: string, name = address): Promise<Uint8Array> {
  const bytes = fetched.get(address) ?? (await download(address, name, "default"));
  fetched.set(address, bytes);
  return bytes;
}

/** For a file that may be replaced under its name. */
export const fetchNamed = (name: string): Promise<Uint8Array> =>
  download(name.replace(/[%#?]/g, encodeURIComponent), name, "no-store");

export const fetchSite = async (): Promise<Site> => JSON.parse(new TextDecoder().decode(await fetchNamed(SITE_FILE)));
