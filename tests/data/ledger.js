// A simulation that does what it is told, with every kind of data, and reports what its queries find.

import { Added, Changed, defineSimulation, NONE, Not, Or, Removed, t } from "retick";

// prettier-ignore
export const OPS = [
  "spawnAnt", "spawnBee", "despawn", "move", "give", "take", "push", "shift", "insert", "set", "assign", "befriend",
  "rename", "copyName", "like", "unlike", "forget", "adopt", "disown", "paint", "queue", "swarm",
];
export const WORDS = ["", "a", "é😀", "\ufeffb", "eight ch"];
const Op = t.enum(OPS);
const ids = t.list(t.i32, 800);

function perform(world, op, first, second, amount) {
  const { trySpawn, despawn, addComponent, removeComponent, hasComponent, Spot, Bag, Likes, ChildOf, Desk } = world;
  if (op === "spawnAnt") trySpawn("ant", { Spot: { x: amount }, Bag: { name: Desk.word, items: [amount] } });
  else if (op === "spawnBee") trySpawn("bee");
  else if (op === "swarm")
    for (let left = amount * 20; left > 0 && world.kinds.bee.count < 600; left--) trySpawn("bee");
  else if (op === "paint") Desk.canvas[amount * 311] = second & 1;
  else if (op === "queue" && Desk.queue.length === 4) Desk.queue.pop();
  else if (op === "queue") Desk.queue.push(WORDS[amount % 5] === Desk.word ? 0.5 : Desk.word.length);
  else if (!world.isAlive(first)) return;
  else if (op === "despawn") despawn(first);
  else if (op === "move") Spot.x[first] = amount % 3;
  else if (op === "give") addComponent(first, Bag);
  else if (op === "take" && world.kindOf(first) === "bee") removeComponent(first, Bag);
  else if (op === "unlike") Likes.remove(first, second);
  else if (op === "forget") Likes.clear(first);
  else if (op === "disown") ChildOf.remove(first, ChildOf.target(first));
  else if (op === "like" && world.isAlive(second))
    Likes.add(first, second, amount % 2 ? { degree: amount } : undefined);
  else if (op === "adopt" && world.kindOf(second) === "ant") ChildOf.add(first, second);
  else if (hasComponent(first, Bag)) changeBag(world, op, first, second, amount);
}

function changeBag({ Bag, hasComponent }, op, id, other, amount) {
  const items = Bag.items.of(id);
  const hasRoom = items.length < items.maxLength;
  if (op === "push" && hasRoom) items.push(amount);
  else if (op === "shift") items.shift();
  else if (op === "insert" && hasRoom) items.insert(amount % (items.length + 1), -amount);
  else if (op === "set" && items.length > 0) items.set(amount % items.length, items.at(-1) + items.indexOf(amount));
  else if (op === "assign" && hasComponent(other, Bag)) Bag.items.set(id, Bag.items.of(other));
  else if (op === "befriend") Bag.friends.set(id, [...Bag.friends.get(id).slice(-2), other]);
  else if (op === "rename") Bag.name.set(id, WORDS[amount % 5]);
  else if (op === "copyName" && hasComponent(other, Bag) && Bag.name.get(other)) Bag.name.set(id, Bag.name.get(other));
}

export const ledger = (hash) =>
  defineSimulation({
    id: "ledger",
    hash,
    input: { looks: t.bool, about: t.i32 },
    components: {
      Spot: { x: t.f32, tag: t.u8.default(7) },
      Bag: { name: t.text(8), items: t.list(t.i16, 5), friends: t.list(t.ref, 3) },
    },
    resources: {
      Desk: {
        ...{ word: t.text(8), ops: t.list(Op, 12), numbers: t.list(t.i32, 36) },
        ...{ queue: t.list(t.f32, 4), canvas: t.array(t.u8, (settings) => settings.area) },
      },
    },
    settings: { area: t.u32.default(5000) },
    kinds: { ant: { capacity: 12, has: ["Spot", "Bag"] }, bee: { has: ["Spot"], may: ["Bag"] } },
    relations: {
      Likes: { fields: { degree: t.u8.default(9) }, capacity: 2000 },
      ChildOf: { to: ["ant"], exclusive: true, onDespawn: "cascade", capacity: 2000 },
    },
    commands: { found: { capacity: 16, fields: { what: t.text(12), ids } } },
    actions: {
      order: {
        payload: { ops: t.list(Op, 12), numbers: t.list(t.i32, 36), word: t.text(8) },
        apply({ Desk }, { ops, numbers, word }) {
          Desk.ops.assign(ops);
          Desk.numbers.assign(numbers);
          Desk.word = word;
        },
      },
    },
    systems: [
      function work(world) {
        const { ops, numbers } = world.Desk;
        for (const op of ops) perform(world, op, numbers.shift(), numbers.shift(), numbers.shift());
        ops.clear();
      },
      {
        name: "notice",
        watch: ["Spot", "Bag", "Likes"],
        when: ({ inputs }) => inputs[0].looks,
        run({ query, Spot, Bag, Likes, commands: { found } }) {
          found.emit({ what: "new", ids: query([Added(Spot)]) });
          found.emit({ what: "gone", ids: query([Removed(Spot)]) });
          found.emit({ what: "moved", ids: query([Changed(Spot), "bee"]) });
          found.emit({ what: "bagged", ids: query([Or(Added(Bag), Changed(Bag))]) });
          found.emit({ what: "unbagged", ids: query([Removed(Bag)]) });
          found.emit({ what: "still", ids: query(["ant", Not(Changed(Spot))]) });
          found.emit({ what: "fond", ids: query([Added(Likes)]) });
          // Its own write is no news to it.
          for (const id of query([Added(Spot)])) Spot.tag[id] = 8;
        },
      },
      function survey({ query, Bag, Likes, ChildOf, inputs, commands: { found } }) {
        const { about } = inputs[0];
        const degrees = [];
        Likes.forEachTarget(about, (target, link) => degrees.push(target, Likes.degree[link]));
        found.emit({ what: "likes", ids: degrees });
        found.emit({ what: "liked by", ids: Likes.sources(about) });
        found.emit({ what: "parent", ids: [ChildOf.target(about), Likes.has(about, about) ? about : NONE] });
        found.emit({ what: "with bags", ids: query([Bag, Likes.to(about)]) });
        found.emit({ what: "children", ids: query([ChildOf, Not(Likes)]) });
      },
    ],
  });
