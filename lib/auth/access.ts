import type { IncomingMessage } from "node:http";
import { Refusal } from "../core/refusal";
import type { Principal } from "../core/roles";
import type { Database } from "../store/database";
import type { Vault } from "../store/vault";
import type { ApiKeys } from "./api-keys";
import { isOwnOrigin } from "./origins";
import type { Sessions } from "./sessions";

/** Tells who is behind a request. */
export class Access {
  #sessions?: Promise<Sessions>;

  constructor(
    readonly keys: ApiKeys,
    private readonly db: Database,
    private readonly vault: Vault,
    private readonly publicUrl: string,
  ) {}

  /** Loaded on first use: a server that only API keys call never needs it. */
  sessions(): Promise<Sessions> {
    this.#sessions ??= import("./sessions").then(({ createSessions }) =>
      createSessions(this.db, this.vault, this.publicUrl),
    );
    return this.#sessions;
  }

  async principalOf(request: IncomingMessage): Promise<Principal | undefined> {
    const { authorization, cookie, origin, host } = request.headers;
    const key = authorization?.match(/^Bearer +(.+)$/i)?.[1];
    if (key) return this.keys.principalOf(key);
    if (!cookie) return undefined;
    // Same-site cookies are still sent by pages on other ports and subdomains.
    if (request.method !== "GET" && request.method !== "HEAD" && !isOwnOrigin(origin, host, this.publicUrl)) {
      throw new Refusal(
        "forbidden",
        "The request did not come from a page of Reins. Behind a proxy, set REINS_URL to its address.",
      );
    }
    return (await this.sessions()).principalOf(request);
  }
}
