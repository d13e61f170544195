import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { ReinsError } from "../core/errors";
import type { Settings } from "./settings";

const DEFAULT_PORT = 3000;
const PORTS_TO_TRY = 100;

export type Address = {
  /** For people, in a browser. */
  publicUrl: string;
  /** For programs on this machine, including Reins itself. */
  localUrl: string;
};

/** Fails if a configured port is taken. If only the default port is taken, uses the next free port. */
export async function listen(server: Server, { port: wanted, host, publicUrl }: Settings): Promise<Address> {
  for (let port = wanted ?? DEFAULT_PORT; !server.listening; port++) {
    await once(server.listen({ port, host, backlog: 4096 }), "listening").catch((error) => {
      if (error.code !== "EADDRINUSE")
        throw new ReinsError("unavailable", `Reins cannot listen on ${host}:${port}: ${error.message}`);
      if (wanted !== undefined || port >= DEFAULT_PORT + PORTS_TO_TRY) {
        throw new ReinsError("conflict", `Port ${port} is taken. Stop what is using it, or set PORT to another.`);
      }
    });
  }
  const { port } = server.address() as AddressInfo;
  if (wanted === undefined && port !== DEFAULT_PORT)
    console.log(`Port ${DEFAULT_PORT} is taken, so Reins is using ${port}.`);
  return addressAt(port, { host, publicUrl });
}

export function addressAt(port: number, { host, publicUrl }: Pick<Settings, "host" | "publicUrl">): Address {
  const onLoopback = ["127.0.0.1", "0.0.0.0", "::"].includes(host);
  const localUrl = `http://${onLoopback ? "127.0.0.1" : isIPv6(host) ? `[${host}]` : host}:${port}`;
  return { localUrl, publicUrl: publicUrl ?? (onLoopback ? `http://localhost:${port}` : localUrl) };
}
