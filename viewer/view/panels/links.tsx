import type { VNode } from "preact";
import type { Relation } from "retick";
import type { Desk } from "../desk.ts";

const MOST_LINKS = 32;

/** An entity's links in each relation, both ways. A click selects the other end, or the link with its fields. */
export function Links({ desk: { viewer, act }, id }: { desk: Desk; id: number }): VNode {
  const { world, simulation } = viewer.session;
  const button = (entity: number): VNode => {
    const { kind, slot, stamp } = world.ref(entity) as NonNullable<ReturnType<typeof world.ref>>;
    return (
      <button class="field" onClick={() => act(() => (viewer.selection = { kind, slot, stamp }))}>
        <code>{`${kind}[${slot}]`}</code>
      </button>
    );
  };
  const sections = Object.keys(simulation.definition.schema.relations).flatMap((name) => {
    const relation = Reflect.get(world, name) as unknown as Relation;
    return (["forEachTarget", "forEachSource"] as const).flatMap((way) => {
      const links: [other: number, link: number][] = [];
      relation[way](id, (other, link) => links.push([other, link]));
      const shown = links.length > MOST_LINKS ? `the first ${MOST_LINKS} of ${links.length}` : links.length;
      return links.length === 0 ? (
        []
      ) : (
        <section key={name + way}>
          <h2>{`${name}: ${way === "forEachTarget" ? "targets" : "sources"} (${shown})`}</h2>
          {links.slice(0, MOST_LINKS).map(([other, link]) => (
            <div class="link" key={link}>
              {button(other)}
              {button(link)}
            </div>
          ))}
        </section>
      );
    });
  });
  return <>{sections}</>;
}
