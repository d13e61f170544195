import { Client, SdkHttpError } from "@modelcontextprotocol/client";
import type { Connection } from "../../../core/definitions/connection";
import { NotSentError } from "../../../core/errors";
import { stringifyJson } from "../../../core/json/json";
import { SOURCE_LIMITS } from "../../../core/limits";
import { type Secret, scrubber } from "../../../platform/net/scrub";
import { explain, isRefused, isSessionGone } from "./errors";
import { transportFor } from "./transport";

const IDLE_MS = 10 * 60_000;

/** One connection to an MCP server. Calls share it, and it is closed after being idle for a while. */
class Session {
  readonly client = new Client(
    { name: "Reins", version: "1" },
    { versionNegotiation: { mode: "auto" }, listMaxPages: SOURCE_LIMITS.mcpPages },
  );
  readonly secrets = new Map<string, Secret>();
  readonly ready: Promise<void>;
  #users = 0;
  #idle?: NodeJS.Timeout;

  constructor(
    private readonly key: string,
    connection: Connection,
  ) {
    this.ready = this.#connect(connection).catch((error) => {
      this.retire();
      const scrub = scrubber([...this.secrets.values()]);
      throw new NotSentError("upstream_failed", scrub(`Could not connect to the MCP server: ${explain(error)}`));
    });
  }

  async #connect(connection: Connection): Promise<void> {
    const transport = transportFor(connection, (secrets) => {
      for (const secret of secrets) this.secrets.set(stringifyJson(secret), secret);
    });
    await this.client.connect(transport);
    this.client.onclose = () => this.retire();
  }

  /** Later calls get a new session. Calls that are running finish on this one. */
  retire(): void {
    if (sessions.get(this.key) === this) sessions.delete(this.key);
  }

  async use<Value>(work: (client: Client) => Promise<Value>, secrets: Secret[]): Promise<Value> {
    this.#users++;
    clearTimeout(this.#idle);
    try {
      await this.ready;
      return await work(this.client);
    } catch (error) {
      // The server may have been replaced by one that speaks another version.
      if (error instanceof SdkHttpError && [400, 404].includes(error.status)) this.retire();
      throw error;
    } finally {
      secrets.push(...this.secrets.values());
      if (--this.#users === 0) this.#closeAfter(sessions.get(this.key) === this ? IDLE_MS : 0);
    }
  }

  #closeAfter(ms: number): void {
    this.#idle = setTimeout(() => {
      this.retire();
      this.client.close().catch(() => {});
    }, ms).unref();
  }
}

const sessions = new Map<string, Session>();

/** Runs `work` with a client, connecting or reconnecting as needed. The credentials used are added to `secrets`. */
export function withServer<Value>(
  connection: Connection,
  secrets: Secret[],
  work: (client: Client) => Promise<Value>,
): Promise<Value> {
  const key = stringifyJson(connection);
  function attempt() {
    const session = sessions.get(key) ?? new Session(key, connection);
    sessions.set(key, session);
    return session.use(work, secrets);
  }
  return attempt().catch((error) => (isSessionGone(error) && isRefused(error) ? attempt() : Promise.reject(error)));
}
