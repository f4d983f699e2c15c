import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import type { Builder, Offset } from "flatbuffers";
import { parseSeed, type Identity } from "./identity.ts";
import { isObject, parseJson } from "./json.ts";
import type { Chunk } from "./chunks.ts";
import { Asset } from "./generated/retick/asset.ts";
import { Header as HeaderTable } from "./generated/retick/header.ts";
import { Identity as IdentityTable } from "./generated/retick/identity.ts";
import { buildTable, ensure, readChunk, readList, required, writeList, writeText } from "./tables.ts";
import { asName, MAX_TEXT_LENGTH } from "./text.ts";

export type Assets = Readonly<Record<string, Uint8Array>>;

export const RECORDING_ID = /^[\w-]{1,64}$/;

export interface Header extends Identity {
  readonly id: string;
  readonly description: string;
  /** ISO 8601, in UTC. */
  readonly createdAt: string;
  readonly tickRate: number;
  /** One player's input, as `name:type` with commas between. */
  readonly input: string;
  readonly frameBytes: number;
  readonly keyframeInterval: number;
  readonly checkpointInterval: number;
  /** For diagnosis only: a fingerprint of the simulation's code, the backend, and the JavaScript engine. */
  readonly build: string;
  readonly backend: string;
  readonly runtime: string;
}

export function writeIdentity(builder: Builder, identity: Identity, embedded: Assets = {}): Offset {
  const assets = writeList(builder, Object.entries(identity.assets), (_, [name, digest]) =>
    Asset.createAsset(
      builder,
      writeText(builder, name),
      builder.createByteVector(hexToBytes(digest)),
      name in embedded ? builder.createByteVector(embedded[name]) : 0,
    ),
  );
  return IdentityTable.createIdentity(
    builder,
    writeText(builder, identity.simulation),
    identity.rulesVersion,
    writeText(builder, String(identity.seed)),
    identity.players,
    writeText(builder, JSON.stringify(identity.settings)),
    assets,
    writeText(builder, identity.hashScheme),
    writeText(builder, identity.engineVersion),
  );
}

export function readIdentity(table: IdentityTable): { identity: Identity; embedded: Assets } {
  const assets = readList(table.assetsLength(), table.assets.bind(table), (asset: Asset) => {
    const digest = required(asset.digestArray(), "digest of an asset");
    ensure(digest.length === 32, "an asset's digest is no SHA-256");
    return { name: required(asset.name(), "name of an asset"), digest, content: asset.contentArray() };
  });
  const settings = parseJson(required(table.settings(), "settings"), "the text of its settings");
  ensure(isObject(settings), "its settings are no object");
  const identity = {
    simulation: asName(required(table.simulation(), "simulation")),
    rulesVersion: table.rules(),
    seed: parseSeed(required(table.seed(), "seed")),
    players: table.players(),
    settings,
    assets: Object.fromEntries(assets.map(({ name, digest }) => [name, bytesToHex(digest)])),
    hashScheme: asName(required(table.hashScheme(), "hash scheme")),
    engineVersion: asName(table.engineVersion()),
  };
  const embedded = Object.fromEntries(assets.flatMap(({ name, content }) => (content ? [[name, content]] : [])));
  return { identity, embedded };
}

export function encodeHeader(header: Header, embedded: Assets): Uint8Array {
  return buildTable((builder) =>
    HeaderTable.createHeader(
      builder,
      writeIdentity(builder, header, embedded),
      writeText(builder, header.id),
      writeText(builder, header.description),
      Date.parse(header.createdAt),
      header.tickRate,
      writeText(builder, header.input),
      header.frameBytes,
      header.keyframeInterval,
      header.checkpointInterval,
      writeText(builder, header.build),
      writeText(builder, header.backend),
      writeText(builder, header.runtime),
    ),
  );
}

export function decodeHeader(chunk: Chunk): { header: Header; embedded: Assets } {
  return readChunk(chunk, (buffer) => {
    const table = HeaderTable.getRootAsHeader(buffer);
    const { identity, embedded } = readIdentity(required(table.identity(), "identity"));
    const header = {
      id: required(table.id(), "id"),
      description: table.description() ?? "",
      createdAt: new Date(table.createdAt()).toISOString(),
      ...identity,
      tickRate: table.tickRate(),
      input: table.input() ?? "",
      frameBytes: table.frameBytes(),
      keyframeInterval: table.keyframeInterval(),
      checkpointInterval: table.checkpointInterval(),
      build: asName(table.build()),
      backend: asName(table.backend()),
      runtime: asName(table.runtime()),
    };
    ensure(header.tickRate > 0 && header.tickRate < Infinity, "its tick rate is not above 0");
    ensure(header.description.length <= MAX_TEXT_LENGTH, `its description is over ${MAX_TEXT_LENGTH} characters`);
    ensure(RECORDING_ID.test(header.id), "its id is malformed");
    return { header, embedded };
  });
}
