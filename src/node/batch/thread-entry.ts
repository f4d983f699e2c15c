// Piscina tries `require` first. Under a loader such as tsx that succeeds, and would make a second copy of the engine.
const thread = import("./thread.ts");

export default thread.then(({ default: serve }) => serve);
