import { once } from "node:events";
import { createServer } from "node:net";
import { Redis } from "ioredis";
import { launch, until } from "../batch/support.ts";
import { tempFolder } from "../support/cli.ts";

export const PASSWORD = "hunter2";

/** A Redis of the test's own, on a free loopback port. It keeps nothing across a restart unless it is `durable`. */
export async function startRedis(durable = false) {
  const finder = createServer().listen(0, "127.0.0.1");
  await once(finder, "listening");
  const { port } = finder.address();
  await once(finder.close(), "close");
  const args = ["--bind", "127.0.0.1", "--port", port, "--requirepass", PASSWORD, "--save", "", "--dir", tempFolder()];
  let server;
  const redis = {
    url: `redis://:${PASSWORD}@127.0.0.1:${port}`,
    options: { host: "127.0.0.1", port, password: PASSWORD },
    async start() {
      server = launch("redis-server", [...args, "--appendonly", durable ? "yes" : "no"]);
      const died = server.ended.then(() => Promise.reject(new Error(`Redis ended: ${server.stdout}`)));
      await Promise.race([died, until(() => server.stdout.includes("Ready to accept connections"))]);
    },
    async stop() {
      server.child.kill("SIGKILL");
      await server.ended;
    },
    /** Gives the URL of a new user with these ACL rules. */
    async urlOfUser(name, rules) {
      const client = new Redis(redis.options);
      await client.acl("SETUSER", name, "on", `>${PASSWORD}`, ...rules.split(" ")).finally(() => client.disconnect());
      return `redis://${name}:${PASSWORD}@127.0.0.1:${port}`;
    },
    /** The keys that hold jobs. */
    async jobKeys() {
      const client = new Redis(redis.options);
      return client.keys("*:sha256-*").finally(() => client.disconnect());
    },
  };
  await redis.start();
  return redis;
}
