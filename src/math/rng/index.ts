export { attachStream, createRng } from "./create.ts";
export { attachKeyed, type KeyedDraws, type KeyedRng } from "./keyed.ts";
export { RNG_ALGORITHMS, STREAM_TYPES, type Gate, type Rng, type RngAlgorithm, type StreamType } from "./rng.ts";
export { checkSeed, seedStream } from "./seed.ts";
export { stateOfWords, STREAM_WORDS } from "./words.ts";
