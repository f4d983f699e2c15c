import { Redis, type RedisOptions } from "ioredis";
import { messageOf, RetickError } from "../../../errors.ts";
import { PREFIX } from "./protocol.ts";

export interface Address {
  /** The URL with no user or password. */
  readonly shown: string;
  readonly options: RedisOptions;
  /** Whether the user may run INFO, which managed hosts often deny. */
  readonly hasInfo?: boolean;
}

const CONNECT_MS = 5000;
const RETRY_MS = 500;

export function parseAddress(text: string): Address {
  try {
    const { protocol, host, hostname, port, pathname, username, password, search, hash } = new URL(text);
    // What follows the host is most likely the rest of a password that was not encoded.
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^\/?\d*$/.test(pathname) || search || hash) throw new Error();
    const options = {
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || process.env.RETICK_QUEUE_PASSWORD,
      ...(protocol === "rediss:" && { tls: {} }),
      connectTimeout: CONNECT_MS,
      // BullMQ needs commands to wait for a reconnection, however long that takes.
      maxRetriesPerRequest: null,
      retryStrategy: () => RETRY_MS,
    };
    return { shown: `${protocol}//${host}${pathname}`, options };
  } catch {
    // Neither the text nor the parser's error is passed on, since they may hold a password.
    const form = "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS";
    throw new RetickError("usage", `The queue must be a URL of the form ${form}. Percent-encode the password.`);
  }
}

/** A refused connection to a name with several addresses has a code and no message. */
export const causeOf = (error: unknown): string => messageOf(error) || String((error as NodeJS.ErrnoException).code);

/** Redis words it differently when a script's command is denied. */
export const isDenial = (error: unknown): boolean =>
  /NOPERM|ACL failure|user executing the script/.test(causeOf(error));

export function denial({ shown }: Address, error: unknown): RetickError {
  const cause = causeOf(error).replace(/\.$/, "");
  const remedy = `Its user needs the ACL rules ~${PREFIX}:* +@all -@dangerous, or more.`;
  return new RetickError("io", `Redis at ${shown} denies what the queue needs: ${cause}. ${remedy}`);
}

/** Tries once, since BullMQ's own connections would wait in silence for ever. */
export async function reach(address: Address): Promise<Address> {
  const { shown, options } = address;
  const once = { lazyConnect: true, retryStrategy: () => null, maxRetriesPerRequest: 0, commandTimeout: CONNECT_MS };
  const redis = new Redis({ ...options, ...once, enableReadyCheck: false });
  let failure: unknown;
  let hasInfo = false;
  redis.on("error", (error) => (failure ??= error));
  try {
    await redis.connect();
    await redis.eval("return redis.call('exists', KEYS[1])", 1, `${PREFIX}:probe`);
    hasInfo = await redis.info("server").then(Boolean, () => false);
  } catch (error) {
    failure ??= error;
  } finally {
    redis.disconnect();
  }
  if (failure === undefined) return { shown, options: { ...options, enableReadyCheck: hasInfo }, hasInfo };
  if (isDenial(failure)) throw denial(address, failure);
  // The error itself is not kept as a cause: one from AUTH holds that command's arguments.
  const cause = causeOf(failure);
  const remedy = /AUTH|WRONGPASS/.test(cause)
    ? "Check the user and password, in the URL or in RETICK_QUEUE_PASSWORD."
    : "Start redis-server, or check the URL.";
  throw new RetickError("io", `Redis at ${shown} cannot be used: ${cause.replace(/\.$/, "")}. ${remedy}`);
}
