// The ledger in plain objects. An entity is an object, so a reference to one can never mean another.

import { WORDS } from "./ledger.js";

const FIRST_BEE = 32;
const ascending = (ids) => [...new Set(ids)].sort((a, b) => a - b);
const emptyBag = () => ({ name: "", items: [], friends: [] });

export const newModel = () => ({ entities: new Map(), likes: [], parents: [], queue: [], seen: [], serial: 0 });

const idOf = (entity) => (entity?.isAlive ? entity.id : -1);
export const friendsOf = ({ friends }) => friends.map(idOf);

function spawn(model, kind, fields) {
  let id = kind === "ant" ? 0 : FIRST_BEE;
  while (model.entities.has(id)) id++;
  if (kind === "ant" && id === 12) return;
  model.entities.set(id, { id, kind, isAlive: true, serial: ++model.serial, x: 0, tag: 7, ...fields });
}

const isWhole = ({ source, target }) => source.isAlive && target.isAlive;
const bees = ({ entities }) => [...entities.values()].filter(({ kind, isAlive }) => kind === "bee" && isAlive).length;

function changeBag(op, { bag }, other, amount) {
  const { items } = bag;
  if (op === "push" && items.length < 5) items.push(amount);
  if (op === "shift") items.shift();
  if (op === "insert" && items.length < 5) items.splice(amount % (items.length + 1), 0, 0 - amount);
  if (op === "set" && items.length > 0) items[amount % items.length] = items.at(-1) + items.indexOf(amount);
  if (op === "assign" && other?.bag) bag.items = [...other.bag.items];
  if (op === "befriend")
    bag.friends = [...bag.friends.slice(-2).map((each) => (each?.isAlive ? each : undefined)), other];
  if (op === "rename") bag.name = WORDS[amount % 5];
  if (op === "copyName" && other?.bag?.name) bag.name = other.bag.name;
}

function changeLinks(model, op, source, target, amount) {
  const liking = model.likes.find((link) => link.source === source && link.target === target);
  const parent = model.parents.find((link) => link.source === source);
  if (op === "unlike") model.likes = model.likes.filter((link) => link !== liking);
  if (op === "forget") model.likes = model.likes.filter((link) => link.source !== source || !link.target.isAlive);
  if (op === "disown" && parent?.target.isAlive) model.parents = model.parents.filter((link) => link !== parent);
  if (op === "like" && target && !liking) model.likes.push({ source, target, degree: amount % 2 ? amount : 9 });
  if (op === "like" && liking && amount % 2) liking.degree = amount;
  if (op === "adopt" && target?.kind === "ant" && parent?.target !== target)
    model.parents = [...model.parents.filter((link) => link !== parent), { source, target }];
}

function perform(model, word, [op, firstId, secondId, amount]) {
  const [first, second] = [firstId, secondId].map((id) =>
    model.entities.get(id)?.isAlive ? model.entities.get(id) : undefined,
  );
  if (op === "spawnAnt") spawn(model, "ant", { x: amount, bag: { ...emptyBag(), name: word, items: [amount] } });
  if (op === "spawnBee") spawn(model, "bee");
  if (op === "swarm") for (let left = Math.min(amount * 20, 600 - bees(model)); left > 0; left--) spawn(model, "bee");
  if (op === "queue" && model.queue.length === 4) model.queue.pop();
  else if (op === "queue") model.queue.push(WORDS[amount % 5] === word ? 0.5 : word.length);
  if (!first) return;
  if (op === "despawn") first.isAlive = false;
  if (op === "move") first.x = amount % 3;
  if (op === "give") first.bag ??= emptyBag();
  if (op === "take" && first.kind === "bee") first.bag = undefined;
  changeLinks(model, op, first, second, amount);
  if (first.bag) changeBag(op, first, second, amount);
}

function settle(model) {
  for (let orphan; (orphan = model.parents.find(({ source, target }) => source.isAlive && !target.isAlive));)
    orphan.source.isAlive = false;
  [model.likes, model.parents] = [model.likes.filter(isWhole), model.parents.filter(isWhole)];
  for (const [id, { isAlive }] of model.entities) if (!isAlive) model.entities.delete(id);
}

const hasLink = (links, entity) => links.some(({ source }) => source === entity);

/** What `Changed` compares. A reference is the same while it names the same entity, alive or not. */
export const sightOf = (model) =>
  [...model.entities.values()].map((entity) => ({
    ...{ id: entity.id, kind: entity.kind, serial: entity.serial, Spot: `${entity.x} ${entity.tag}` },
    Bag: entity.bag && JSON.stringify({ ...entity.bag, friends: entity.bag.friends.map((each) => each?.serial) }),
    Likes: hasLink(model.likes, entity) || undefined,
  }));

export function changesOf(before, now, component) {
  const [had, has] = [before, now].map(
    (all) => new Map(all.filter((each) => each[component]).map((each) => [each.serial, each])),
  );
  const idsIn = (all, test) => ascending([...all.values()].filter(test).map(({ id }) => id));
  return {
    added: idsIn(has, ({ serial }) => !had.has(serial)),
    removed: idsIn(had, ({ serial }) => !has.has(serial)),
    changed: idsIn(has, (each) => had.has(each.serial) && had.get(each.serial)[component] !== each[component]),
  };
}

function notice(model) {
  const now = sightOf(model);
  const [spots, bags, likes] = ["Spot", "Bag", "Likes"].map((component) => changesOf(model.seen, now, component));
  for (const id of spots.added) model.entities.get(id).tag = 8;
  model.seen = sightOf(model);
  return {
    ...{ new: spots.added, gone: spots.removed, moved: spots.changed.filter((id) => id >= FIRST_BEE) },
    ...{ bagged: ascending([...bags.added, ...bags.changed]), unbagged: bags.removed, fond: likes.added },
    still: ascending(now.filter(({ id, kind }) => kind === "ant" && !spots.changed.includes(id)).map(({ id }) => id)),
  };
}

/** Gives what the tick's queries find. */
export function tickModel(model, { word, ops, looks, about }) {
  for (const op of ops) perform(model, word, op);
  settle(model);
  const [from, to] = ["source", "target"].map((end) => model.likes.filter((link) => link[end].id === about));
  const all = [...model.entities.values()];
  return {
    ...(looks && notice(model)),
    likes: from.flatMap(({ target, degree }) => [target.id, degree]),
    "liked by": to.map(({ source }) => source.id),
    parent: [
      idOf(model.parents.find(({ source }) => source.id === about)?.target),
      from.some(({ target }) => target.id === about) ? about : -1,
    ],
    "with bags": ascending(to.filter(({ source }) => source.bag).map(({ source }) => source.id)),
    children: ascending(
      all.filter((each) => hasLink(model.parents, each) && !hasLink(model.likes, each)).map(({ id }) => id),
    ),
  };
}
