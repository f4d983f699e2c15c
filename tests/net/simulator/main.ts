// npm run test:network -- --from 0 --to 1000

import { parseArgs } from "node:util";
import { load } from "retick";
import tally from "./tally.ts";
import { runTrial } from "./trial.ts";

const options = { from: { type: "string", default: "0" }, to: { type: "string", default: "100" } };
const { from, to } = parseArgs({ options }).values;
const simulation = await load(tally);
const totals = { matches: 0, failed: 0 };
for (let seed = Number(from); seed < Number(to); seed++) {
  totals.matches++;
  try {
    for (const [name, count] of Object.entries(await runTrial(simulation, seed))) {
      totals[name] = (totals[name] ?? 0) + count;
    }
  } catch (error) {
    totals.failed++;
    console.log(`Seed ${seed}: ${error.code === "ERR_ASSERTION" ? error.message : error.stack}`);
  }
}
console.log(JSON.stringify(totals));
process.exitCode = totals.failed > 0 ? 1 : 0;
