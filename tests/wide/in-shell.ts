// What runs inside another engine's shell, once bundled. `GIVEN` is put in front of it.

import "./shell-globals.ts";
import { load, openPlayback, verify } from "../../src/index.ts";
import { arena } from "../../src/systems/index.ts";
import { checkVectors } from "../math/vector-check.ts";

declare const GIVEN;
declare const print;

async function main() {
  const simulation = await load(arena, { wasm: Uint8Array.from(GIVEN.arena) });
  const verdicts = GIVEN.recordings.flatMap((bytes) =>
    ["ts", "wasm"].map((backend) => {
      const { status, reason, stateHash } = verify(simulation, Uint8Array.from(bytes), { backend });
      return { backend, status, reason, stateHash };
    }),
  );
  // Verifying keeps its session to itself.
  const forms = GIVEN.recordings.map((bytes) => {
    const playback = openPlayback(simulation, Uint8Array.from(bytes));
    for (let tick = 0; tick < 100; tick++) playback.step();
    return playback.session.pipeline.execution.describe();
  });
  const left = forms.flat().flatMap(({ name, as }) => (as === "typescript" ? name : []));
  const compiled = forms.map(
    (systems) => systems.filter(({ as, hasRunInWasm }) => as === "compiled" && hasRunInWasm).length,
  );
  return { left, compiled, vectors: checkVectors(GIVEN.vectors, Uint8Array.from(GIVEN.probe)), verdicts };
}

main().then(
  (report) => print(JSON.stringify(report)),
  (error) => print(JSON.stringify({ error: `${error}\n${error.stack}` })),
);
