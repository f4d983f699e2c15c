import type { VNode } from "preact";
import { PERKS, rankOf } from "../../src/systems/perks/perks.ts";
import { Dialog } from "../ui/dialog.tsx";
import { useWindowEvent } from "../ui/hooks.ts";
import { ME, type ArenaWorld } from "./arena-session.ts";

export function PerkChoice({ world, onPick }: { world: ArenaWorld; onPick: (choice: number) => void }): VNode {
  const { Perks, Match } = world;
  const offers = [...Perks.offers.of(ME).subarray(0, Perks.offerCount[ME])].map((perk) => PERKS.list[perk]);
  useWindowEvent("keydown", ({ code, repeat }) => {
    const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1];
    if (digit && !repeat) onPick(Number(digit) - 1);
  });
  return (
    <Dialog title={`Level ${Match.level}: pick a perk`}>
      <div class="perks">
        {offers.map(({ name, index, title, description, ranks = 1 }, choice) => (
          <button key={name} class="card" onClick={() => onPick(choice)}>
            <kbd>{choice + 1}</kbd>
            <strong>{title}</strong>
            <span>{description}</span>
            {ranks > 1 && (
              <small>
                Rank {rankOf(world, ME, index) + 1} of {ranks}
              </small>
            )}
          </button>
        ))}
      </div>
    </Dialog>
  );
}
