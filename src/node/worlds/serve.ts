// What the Python package talks to. It ships with this file, and both change together.

import { messageOf, RetickError, show } from "../../errors.ts";
import { parseSeed } from "../../replay/format/identity.ts";
import { toJson } from "../../replay/format/json.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { Episodes, type EpisodeOptions } from "./episodes.ts";
import { bytesOf, Frames } from "./frames.ts";
import { spacesOf } from "./input-spaces.ts";

const PROTOCOL = 1;
/** `arrays` asks for a step with its inputs, and answers a step or a reset. The others hold JSON. */
const KIND = { json: 0, arrays: 1, error: 2 };
const MOST_JSON_BYTES = 2 ** 26;

type Request =
  | ({ readonly do: "start"; readonly protocol: number } & EpisodeOptions)
  | { readonly do: "reset"; readonly seeds: readonly (string | null)[] }
  | { readonly do: "save"; readonly world: number; readonly file: string; readonly overwrite: boolean };

interface Served {
  readonly episodes: Episodes;
  readonly inputs: Uint8Array;
  sendArrays(): void;
}

class Server {
  readonly #frames = new Frames();
  readonly #open: () => Promise<Simulation>;
  #served: Served | undefined;

  constructor(open: () => Promise<Simulation>) {
    this.#open = open;
  }

  async serve(): Promise<void> {
    const frames = this.#frames;
    while (frames.next()) {
      const [kind, length] = frames.head;
      const isStep = kind === KIND.arrays && length === this.#served?.inputs.length;
      if (!isStep && (kind !== KIND.json || length > MOST_JSON_BYTES))
        throw new RetickError("usage", "This command takes the frames of the Python package, and got something else.");
      const body = isStep ? this.#started.inputs : Buffer.alloc(length);
      if (!frames.read(body)) return;
      try {
        if (isStep) this.#step();
        else await this.#answer(JSON.parse(body.toString()));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
        this.#sendJson(KIND.error, {
          code: error instanceof RetickError ? error.code : "system",
          message: messageOf(error),
        });
      }
    }
  }

  get #started(): Served {
    if (this.#served) return this.#served;
    throw new RetickError("usage", "The worlds have not been started.");
  }

  #step(): void {
    this.#started.episodes.step();
    this.#started.sendArrays();
  }

  #sendJson(kind: number, value: object): void {
    this.#frames.sender(kind, [Buffer.from(toJson(value))])();
  }

  async #answer(request: Request): Promise<void> {
    if (request.do === "start") {
      const { do: _, protocol, ...options } = request;
      if (protocol === PROTOCOL) return this.#start(options);
      const message = `The Python package speaks protocol ${show(protocol)}, and this retick ${PROTOCOL}.`;
      throw new RetickError("incompatible", `${message} Install the one in this retick's python folder.`);
    }
    const { episodes, sendArrays } = this.#started;
    if (request.do === "save")
      return this.#sendJson(KIND.json, await episodes.save(request.world, request.file, request.overwrite));
    episodes.reset(request.seeds.map((seed) => (seed === null ? null : parseSeed(seed))));
    sendArrays();
  }

  async #start(options: EpisodeOptions): Promise<void> {
    const simulation = await this.#open();
    const fields = spacesOf(simulation.input);
    const episodes = new Episodes(simulation, options);
    const { worlds, inputs, rewards, truncated, measures } = episodes;
    // The widest first, so that each is aligned where it arrives.
    const arrays = [rewards, worlds.measures, worlds.observations, worlds.done, truncated].map(bytesOf);
    this.#served = { episodes, inputs: bytesOf(inputs), sendArrays: this.#frames.sender(KIND.arrays, arrays) };
    const { observationSize } = worlds;
    const players = options.players ?? simulation.definition.players.min;
    this.#sendJson(KIND.json, { fields, players, inputBytes: inputs.BYTES_PER_ELEMENT, observationSize, measures });
  }
}

/** Serves one set of worlds until standard input ends. */
export function serveWorlds(open: () => Promise<Simulation>): Promise<void> {
  return new Server(open).serve();
}
