import type { Definition } from "retick";
import type { CodeSupply } from "../src/sim/compiled/compiled-steps.ts";
import { declarationPart } from "../src/sim/fingerprint/declaration.ts";
import { CompiledModule } from "../src/wasm/compiled-format.ts";

/** A user's compiled systems. If they are still being built, sessions start without them and switch between ticks. */
export async function supplyOf(
  definition: Definition,
  bytes: Promise<Uint8Array>,
  isReady: boolean,
): Promise<CodeSupply> {
  let module: CompiledModule | undefined;
  const arrival = bytes
    .then(async (given) => {
      const found = CompiledModule.in(await WebAssembly.compile(given as Uint8Array<ArrayBuffer>));
      if (found?.manifest.declaration === declarationPart(definition)) module = found;
    })
    // The page is right without them, only slower.
    .catch(() => undefined);
  if (isReady) await arrival;
  // The page calls the module's `draw` and `controls`.
  return { take: () => module, isPrivate: false };
}
