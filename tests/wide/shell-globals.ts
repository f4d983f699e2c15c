// What browsers and Node have, and a bare engine's shell lacks.

import { TextDecoder, TextEncoder } from "@kayahr/text-encoding";

// A simulation needs a URL only to name a module, which these tests give as bytes.
Object.assign(globalThis, {
  TextDecoder,
  TextEncoder,
  URL: class {
    href = "";
  },
});
