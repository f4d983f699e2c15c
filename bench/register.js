// Lets Node 20 run the benchmarks' TypeScript, with the hooks that `--sim` uses.
import { register } from "node:module";

register("../dist/compiler/load/import-hooks.js", import.meta.url);
