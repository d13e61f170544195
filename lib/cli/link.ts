import { readFile } from "node:fs/promises";
import { signInLink } from "../auth/sign-in-link";
import { Refusal } from "../core/refusal";
import type { Address } from "../server/listen";
import { readSettings } from "../server/settings";
import { filesIn, keyIn } from "../store/data-folder";
import { Vault } from "../store/vault";

export async function link(): Promise<void> {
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
  console.log(signInLink(new Vault(secret ?? keyIn(dataFolder)), address.publicUrl));
}
