// A run cannot show `**`, a table made at import, or a branch that it never takes. The code can.

import { basename } from "node:path";
import { hazardFinding, type Hazard } from "../../diagnose/check/hazards.ts";
import type { Finding } from "../../diagnose/check/finding.ts";
import type { Outside } from "../../diagnose/check/outside-state.ts";
import type { Definition } from "../../sim/definition.ts";
import { PointsTo, type Code } from "../load/points-to.ts";
import { Reflection } from "../load/reflection.ts";
import type { Variable } from "../load/script.ts";
import { Origins } from "./origins.ts";
import { OutsideCells } from "./outside.ts";
import { capturedBy, isTrusted, nameOf, Steps } from "./steps.ts";
import { Uses } from "./uses.ts";

export interface Audit {
  /** Each part's use of each hazard once, under the hazard's name. */
  readonly uses: readonly { readonly name: string; readonly finding: Finding }[];
  readonly outside: Outside;
}

/** Lends what is known of a simulation's code. */
export function withAudit<Value>(definition: Definition, work: (audit: Audit) => Value): Value {
  const reflection = new Reflection([]);
  try {
    const analysis = new PointsTo(reflection);
    const steps = new Steps(analysis, definition);
    // Before loading's own writes join those of the steps.
    const outside = new OutsideCells(analysis, reflection, steps);
    const origins = new Origins(analysis, reflection, steps);
    const uses = new Uses();
    const codesFor = new Map<Variable, Set<Code>>();

    const usesOf = (part: string, codes: ReadonlySet<Code>): Audit["uses"] => {
      const found = new Map<string, Finding>();
      const note = (code: Code, subject: string, counts: (hazard: Hazard) => boolean = () => true): void => {
        for (const { hazard, node } of uses.of(code)) {
          if (found.has(hazard.name) || !counts(hazard)) continue;
          const { file, line } = code.script.placeOf(node)();
          found.set(hazard.name, hazardFinding(hazard, part, ` ${subject} ${basename(file)}:${line}`, null));
        }
      };
      for (const code of codes) note(code, nameOf(code) ? `in ${nameOf(code)}() of` : "in");
      for (const variable of [...codes].filter(({ script }) => !isTrusted(script)).flatMap(capturedBy)) {
        if (!codesFor.has(variable)) codesFor.set(variable, origins.of(variable));
        // Loading may wait for what it likes.
        for (const code of codesFor.get(variable) ?? [])
          note(code, `for ${variable.name} in`, ({ kind }) => kind !== "async");
      }
      return [...found].map(([name, finding]) => ({ name, finding }));
    };
    return work({ uses: [...steps.reach].flatMap(([part, codes]) => usesOf(part, codes)), outside });
  } finally {
    reflection.close();
  }
}
