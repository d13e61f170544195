import { readFile } from "node:fs/promises";
import { createClient } from "../api/client";
import { localKey } from "../auth/api-keys";
import { Refusal } from "../core/refusal";
import type { Address } from "../server/listen";
import { readSettings } from "../server/settings";
import { filesIn, keyIn } from "../store/data-folder";
import { Vault } from "../store/vault";

/** The server that is running on this machine's data folder. */
export async function localServer(): Promise<{ address: Address; vault: Vault }> {
  const { dataFolder, secret } = readSettings();
  let address: Address;
  try {
    address = JSON.parse(await readFile(filesIn(dataFolder).address, "utf8"));
    await fetch(`${address.localUrl}/api/health`, { signal: AbortSignal.timeout(5000) });
  } catch {
    throw new Refusal(
      "unavailable",
      `Reins is not running on ${dataFolder}. Start it with \`npm start\`, or set REINS_DATA as the server has it.`,
    );
  }
  return { address, vault: new Vault(secret ?? keyIn(dataFolder)) };
}

/** `url` is its address for people. */
export type Server = { url: string; api: ReturnType<typeof createClient> };

/** A client of the server that REINS_URL and REINS_API_KEY name, or else of the local one. */
export async function connect(): Promise<Server> {
  const key = process.env.REINS_API_KEY?.trim();
  const { publicUrl } = readSettings();
  if (key && publicUrl) return { url: publicUrl, api: createClient(`${publicUrl}/api/v1`, key) };
  const { address, vault } = await localServer().catch((error) => {
    throw publicUrl ? new Refusal("unauthorized", `Set REINS_API_KEY to a key of the server at ${publicUrl}.`) : error;
  });
  return { url: address.publicUrl, api: createClient(`${address.localUrl}/api/v1`, key || localKey(vault)) };
}
