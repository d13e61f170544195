import { readFile } from "node:fs/promises";
import { localKey } from "../../access/api-keys";
import { createClient } from "../../api/client";
import { ReinsError } from "../../core/errors";
import { type Address, addressAt } from "../../server/listen";
import { readSettings, type Settings } from "../../server/settings";
import { filesIn, secretOf } from "../../store/data-folder";
import { Vault } from "../../store/vault";

/**
 * The address of the server that last started on this data folder. With PostgreSQL, PORT chooses among several servers.
 */
async function addressOf({ dataFolder, databaseUrl, port, ...settings }: Settings): Promise<Address> {
  if (databaseUrl && port) return addressAt(port, settings);
  return JSON.parse(await readFile(filesIn(dataFolder).address, "utf8"));
}

/** The server that is running on this machine, given the same settings. */
export async function localServer(): Promise<{ address: Address; vault: Vault }> {
  const settings = readSettings();
  let address: Address;
  try {
    address = await addressOf(settings);
    await fetch(`${address.localUrl}/api/health`, { signal: AbortSignal.timeout(5000) });
  } catch {
    const [place, setting] =
      settings.databaseUrl && settings.port ? [`port ${settings.port}`, "PORT"] : [settings.dataFolder, "REINS_DATA"];
    throw new ReinsError(
      "unavailable",
      `Reins is not running on ${place}. Start it, or set ${setting} as the server has it.`,
    );
  }
  return { address, vault: new Vault(secretOf(settings)) };
}

/** `url` is the server's public address, for links. */
export type Server = { url: string; api: ReturnType<typeof createClient> };

/** A client of the server that REINS_URL and REINS_API_KEY name, or else of the local one. */
export async function connect(): Promise<Server> {
  const key = process.env.REINS_API_KEY?.trim();
  const { publicUrl } = readSettings();
  if (key && publicUrl) return { url: publicUrl, api: createClient(`${publicUrl}/api/v1`, key) };
  const { address, vault } = await localServer().catch((error) => {
    throw publicUrl
      ? new ReinsError("unauthorized", `Set REINS_API_KEY to a key of the server at ${publicUrl}.`)
      : error;
  });
  return { url: address.publicUrl, api: createClient(`${address.localUrl}/api/v1`, key || localKey(vault)) };
}
