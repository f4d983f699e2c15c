// Serves the game and carries its messages: node examples/strategy/relay.js [--port 8080] [--host 127.0.0.1]
// It never runs the simulation. It hands out addresses, passes bytes on, and says whose connection has closed.

import { randomInt, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { clearInterval, setInterval } from "node:timers";
import { fileURLToPath, URLSearchParams } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { WebSocketServer } from "ws";

const PLAYERS = 2;
const MOST_PEERS = 64;
const PING_MS = 5000;
/** The code with which a player closes its connection to end the match for all. */
const NEW_MATCH = 4000;

const options = { port: { type: "string", default: "8080" }, host: { type: "string", default: "127.0.0.1" } };
const { port, host } = parseArgs({ options }).values;

async function bundle(file) {
  const entryPoints = [fileURLToPath(new URL(file, import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  return ["text/javascript", outputFiles[0].contents];
}

const files = new Map([
  ["/", ["text/html; charset=utf-8", await readFile(new URL("page/index.html", import.meta.url))]],
  ["/main.js", await bundle("page/main.ts")],
  ["/metronome.js", await bundle("page/metronome.ts")],
  [
    "/wasm/core.wasm",
    ["application/wasm", await readFile(new URL("../wasm/core.wasm", import.meta.resolve("retick")))],
  ],
]);

const server = createServer(({ url }, response) => {
  const [type, body] = files.get(url.split("?")[0]) ?? [];
  if (body) response.writeHead(200, { "content-type": type }).end(body);
  else response.writeHead(404).end();
});

/** By address. The first are the seats. */
const peers = new Map();
let match;

function newMatch() {
  for (const socket of peers.values()) socket.close();
  peers.clear();
  match = { id: randomUUID(), seed: randomInt(2 ** 31) };
}

/** A tab that comes back gets the seat that it had, or goes on watching. */
function freeAddress(query) {
  const [all, had] = [[...Array(MOST_PEERS).keys()], Number(query.get("had"))];
  const wanted = had >= PLAYERS ? all.slice(PLAYERS) : [had === 1 ? 1 : 0, ...all];
  return wanted.find((address) => !peers.has(address));
}

function admit(socket, { url }) {
  socket.on("error", () => socket.terminate());
  const address = freeAddress(new URLSearchParams(url.split("?")[1]));
  if (address === undefined) return socket.close(1013, "The match is full.");
  const isFirst = address < PLAYERS && ![...peers.keys()].some((other) => other < PLAYERS);
  if (isFirst) newMatch();
  peers.set(address, socket);
  socket.send(JSON.stringify({ welcome: { ...match, address, isFirst } }));

  // The first byte names the receiver on the way in, and the sender on the way out.
  socket.on("message", (bytes, isBinary) => {
    const receiver = isBinary && peers.get(address) === socket && peers.get(bytes[0]);
    if (receiver) receiver.send(bytes.fill(address, 0, 1));
  });

  let hasAnswered = true;
  socket.on("pong", () => (hasAnswered = true));
  const pinging = setInterval(() => {
    if (!hasAnswered) return socket.terminate();
    hasAnswered = false;
    socket.ping();
  }, PING_MS);

  socket.on("close", (code) => {
    clearInterval(pinging);
    if (peers.get(address) !== socket) return;
    peers.delete(address);
    if (address >= PLAYERS) return;
    if (code === NEW_MATCH) newMatch();
    for (const other of peers.values()) other.send(JSON.stringify({ gone: address }));
  });
}

newMatch();
// Any site could open a WebSocket to this machine, so only the relay's own page is let in.
const verifyClient = ({ origin, req }) => origin?.replace(/^https?:\/\//, "") === req.headers.host;
new WebSocketServer({ server, verifyClient, maxPayload: 2 ** 20 }).on("connection", admit).on("error", (error) => {
  console.error(`The relay cannot listen: ${error.message}. Try another --port.`);
  process.exit(2);
});
server.listen(Number(port), host, () => {
  console.log(`Open http://${host}:${server.address().port}/ in two windows to play. Any more will watch.`);
});
