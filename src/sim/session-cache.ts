import { planLayout } from "../ecs/memory/layout.ts";
import { resolveSettings, settingsToJson } from "../ecs/schema/settings.ts";
import { RetickError } from "../errors.ts";
import type { SimulationShape } from "./definition.ts";
import type { Session } from "./session.ts";
import type { Simulation } from "./simulation.ts";
import { checkWholeOption, type StartOptions } from "./start-options.ts";

/** Starts sessions, in the memory of the last one if that was disposed and had the same rules, settings and players. */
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
    this.#checkSize(planLayout(schema, sizing).bytes);
    const session = typed.start(options);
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
