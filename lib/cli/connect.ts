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

/** A client of the server that REINS_URL and REINS_API_KEY name, or else of the local one. */
export async function connect() {
  const { REINS_API_KEY: key } = process.env;
  const { publicUrl } = readSettings();
  if (key && publicUrl) return { url: publicUrl, api: createClient(`${publicUrl}/api/v1`, key) };
  const { address, vault } = await localServer();
  return { url: address.publicUrl, api: createClient(`${address.localUrl}/api/v1`, key || localKey(vault)) };
}
