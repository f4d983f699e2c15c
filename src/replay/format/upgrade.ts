/** By version: the step that takes a value of that version to the next. */
export type Chain<Step> = Readonly<Record<number, Step>>;

/** The steps from one version to another, in order, or undefined if the chain does not lead there. */
export function stepsBetween<Step>(chain: Chain<Step>, from: number, to: number): Step[] | undefined {
  const steps: Step[] = [];
  for (let version = from; version < to; version++) {
    if (!Object.hasOwn(chain, version)) return undefined;
    steps.push(chain[version]);
  }
  return from <= to ? steps : undefined;
}
