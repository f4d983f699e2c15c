import { STORAGE } from "../../ecs/schema/storage.ts";
import { Builder, i32 } from "../ir/builder.ts";
import type { Node, Place } from "../ir/node.ts";
import { imported } from "../library/world/places.ts";

const NOTE_STORE = imported("noteStore", 3, []);

/** Tells the host of each store to the world: its address, its size, and its place in `sites`. */
export function traceStores(body: readonly Node[], sites: Place[]): Node[] {
  const out = new Builder();
  for (const node of body) {
    const { op, access, args, place } = node;
    if (node.body) node.body = traceStores(node.body, sites);
    out.add(node);
    if (op !== "store" || access?.region.role !== "state" || !place) continue;
    const address = out.op("i32.add", args[0], out.node("start", "i32", [], { access }));
    out.call(
      NOTE_STORE,
      address,
      i32(STORAGE[access.type as keyof typeof STORAGE].bytes),
      i32(sites.push(place()) - 1),
    );
  }
  return out.body;
}
