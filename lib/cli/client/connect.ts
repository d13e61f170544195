import { readFile } from "node:fs/promises";
import { localKey } from "../../access/api-keys";
import { createClient } from "../../api/client";
import { invalid, ReinsError } from "../../core/errors";
import { PROJECT_HEADER } from "../../core/projects";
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

/** The server that REINS_URL and REINS_API_KEY name, or else the local one. */
async function findServer(): Promise<Address & { key: string }> {
  const key = process.env.REINS_API_KEY?.trim();
  const { publicUrl } = readSettings();
  if (key && publicUrl) return { publicUrl, localUrl: publicUrl, key };
  const { address, vault } = await localServer().catch((error) => {
    throw publicUrl
      ? new ReinsError("unauthorized", `Set REINS_API_KEY to a key of the server at ${publicUrl}.`)
      : error;
  });
  return { ...address, key: key || localKey(vault) };
}

export type Server = { api: ReturnType<typeof createClient>; linkToRun(id: string): string };

/** The options of every command that uses the API. */
export type ClientOptions = { project?: string };

/** A client that works in the chosen project. Without one, that is the key's own project, or else the first. */
export async function connect(options: ClientOptions): Promise<Server> {
  // An unset variable in a script must not send its changes to the first project.
  if (options.project?.trim() === "") throw invalid("--project is empty. Give a project's name, or leave it out.");
  const chosen = (options.project ?? process.env.REINS_PROJECT)?.trim();
  const { publicUrl, localUrl, key } = await findServer();
  const headers: Record<string, string> = chosen ? { [PROJECT_HEADER]: encodeURIComponent(chosen) } : {};
  const api = createClient(`${localUrl}/api/v1`, key, () => headers);
  const project = chosen || (await api.projects.list({ limit: 1 })).items.find(({ first }) => !first)?.name;
  const query = project ? `?${new URLSearchParams({ project })}` : "";
  return { api, linkToRun: (id) => `${publicUrl}/runs/${id}${query}` };
}
