import type { Definition } from "retick";
import { messageOf } from "../src/errors.ts";
import type { Site, SiteBuild } from "../src/node/serve/site.ts";
import type { CodeSupply } from "../src/sim/compiled/compiled-steps.ts";
import { declarationPart } from "../src/sim/fingerprint/declaration.ts";
import { CompiledModule } from "../src/wasm/compiled-format.ts";
import { fetchPart } from "./host.ts";

interface Systems {
  readonly supply?: CodeSupply;
  readonly whyNotCompiled: () => string | undefined;
}

function whyAbsent({ compile, backend }: Site, { notCompiled }: SiteBuild): string | undefined {
  if (compile === false) return "Nothing is compiled, as --no-compile was given.";
  if (backend === "ts") return "Nothing is compiled, as --backend ts was given.";
  return notCompiled && `The simulation could not be compiled: ${notCompiled}`;
}

/** A user's compiled systems. If they are still being built, sessions start without them and switch between ticks. */
export async function openSystems(site: Site, build: SiteBuild, definition: Definition): Promise<Systems> {
  if (!build.systems) return { whyNotCompiled: () => whyAbsent(site, build) };
  let module: CompiledModule | undefined;
  let why = "The systems are being compiled, and run as TypeScript until then.";
  const arrival = fetchPart(build.systems.url, "The compiled code")
    .then(async (bytes) => {
      const found = CompiledModule.in(await WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>));
      if (found?.manifest.declaration === declarationPart(definition)) module = found;
      else why = "The simulation could not be compiled. `retick build` says why.";
    })
    // The page is right without them, only slower.
    .catch((error: unknown) => (why = messageOf(error)));
  if (build.systems.isReady) await arrival;
  // The page calls the module's `draw` and `controls`.
  return { supply: { take: () => module, isPrivate: false }, whyNotCompiled: () => (module ? undefined : why) };
}
