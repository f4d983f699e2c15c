import { planLayout, usableBytes } from "../ecs/memory/layout.ts";
import { resolveSettings, settingsToJson } from "../ecs/schema/settings.ts";
import { RetickError } from "../errors.ts";
import type { SimulationShape } from "./definition.ts";
import type { Session } from "./session.ts";
import type { Simulation } from "./simulation.ts";
import { checkWholeOption, type StartOptions } from "./start-options.ts";

/** Wiping a larger memory takes longer than making a new one, whose pages are touched only when used. */
const LARGEST_REUSED = 2 ** 25;

/** V8 counts a memory's whole size, touched or not, and makes a full collection after every few new ones. */
function recycled({ isDisposed, pipeline: { memory } }: Session, bytes: number): WebAssembly.Memory | undefined {
  const { length } = memory.bytes;
  if (!isDisposed || memory.pool || length < bytes || length > Math.min(2 * bytes, LARGEST_REUSED)) return undefined;
  memory.bytes.fill(0);
  return memory.wasmMemory;
}

/** Starts sessions. The last one, if disposed, is started again for the same rules, settings and players, or else gives its memory. */
export class SessionCache {
  readonly #maxBytes: number;
  #last: { readonly key: string; readonly session: Session } | undefined;

  constructor(maxBytes = Infinity) {
    this.#maxBytes = maxBytes;
  }

  start<S extends SimulationShape>(typed: Simulation<S>, options: StartOptions<S>): Session<S> {
    const simulation = typed as unknown as Simulation;
    const { schema, players: limits } = simulation.definition;
    const { seed = 0, players = limits.min, backend, threads = 1 } = options;
    const settings = resolveSettings(schema.settings, options.settings);
    const key = [settingsToJson(settings), players, backend, threads].join();
    const last = this.#last;
    if (last?.key === key && last.session.simulation === simulation && last.session.revive(seed)) {
      return last.session as unknown as Session<S>;
    }
    this.#last = undefined;
    checkWholeOption("players", players, limits.min, limits.max);
    const { assets, module, definition } = simulation;
    const sizing = { settings, players, threads: 1, assets, dt: 1 / definition.tickRate, base: module.heapBase };
    const layout = planLayout(schema, sizing);
    this.#checkSize(usableBytes(schema, sizing, layout));
    const session = typed.start({
      ...options,
      isReused: layout.bytes <= LARGEST_REUSED,
      recycle: last && threads === 1 ? (bytes) => recycled(last.session, bytes) : undefined,
    });
    this.#last = { key, session: session as unknown as Session };
    return session;
  }

  #checkSize(bytes: number): void {
    if (bytes <= this.#maxBytes) return;
    const [needed, allowed] = [bytes, this.#maxBytes].map((size) => Math.ceil(size / 2 ** 20));
    const message = `Its world needs ${needed} MiB, and the limit is ${allowed} MiB.`;
    throw new RetickError("limit", `${message} If you trust it, raise --max-memory (\`maxMemory\`).`);
  }
}
