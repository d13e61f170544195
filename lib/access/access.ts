import type { IncomingMessage, ServerResponse } from "node:http";
import proxyAddress from "proxy-addr";
import { ReinsError } from "../core/errors";
import { allows, PERSON_HEADER, type Principal, type Rank } from "../core/roles";
import type { Database } from "../store/database";
import { accessChanges, notifyOthers } from "../store/notifications";
import type { Vault } from "../store/vault";
import type { ApiKeys } from "./api-keys";
import { visitorOf } from "./chat-links";
import { OpenRequests } from "./open-requests";
import { isOwnOrigin } from "./origins";
import type { Sessions } from "./sessions";

/** Tells who is behind a request. */
export class Access {
  #sessions?: Promise<Sessions>;

  readonly open = new OpenRequests((request) => this.principalOf(request));

  constructor(
    readonly keys: ApiKeys,
    private readonly db: Database,
    private readonly vault: Vault,
    readonly publicUrl: string,
    private readonly proxies: string[],
  ) {
    accessChanges.on("ended", () => this.open.recheck());
  }

  /** Loaded on first use: a server that only API keys call never needs it. */
  sessions(): Promise<Sessions> {
    this.#sessions ??= import("./sessions").then(({ createSessions }) =>
      createSessions(this.db, this.vault, this.publicUrl, () => this.ended()),
    );
    return this.#sessions;
  }

  /** To be called once someone may have lost access. It cuts off what they have open in any process, but for `spared`. */
  async ended(spared?: ServerResponse): Promise<void> {
    // Should the others not hear of it, their next sweep finds out.
    await Promise.allSettled([
      this.open.recheck(spared),
      ...notifyOthers(this.db, [{ edited: true, accessEnded: true }]),
    ]);
  }

  /** X-Forwarded-For is believed only as far as the listed proxies wrote it. */
  addressOf(request: IncomingMessage): string {
    return proxyAddress(request, this.proxies);
  }

  /** The request's principal, if it has at least that rank. */
  async admit(request: IncomingMessage, needed: Rank): Promise<Principal> {
    const principal = await this.principalOf(request);
    if (!principal)
      throw new ReinsError("unauthorized", "Sign in, or send a valid API key as `Authorization: Bearer KEY`.");
    const expected = request.headers[PERSON_HEADER];
    if (expected && expected !== principal.userId)
      throw new ReinsError("unauthorized", "Someone else has signed in since this page was opened. Reload it.");
    if (!allows(principal.role, needed)) throw new ReinsError("forbidden", `This needs the ${needed} role.`);
    return principal;
  }

  async principalOf(request: IncomingMessage): Promise<Principal | undefined> {
    const { authorization, cookie, origin, host } = request.headers;
    const key = authorization?.match(/^Bearer +(.+)$/i)?.[1];
    if (key) return (await this.keys.principalOf(key)) ?? visitorOf(this.db, key);
    if (!cookie) return undefined;
    // Same-site cookies are still sent by pages on other ports and subdomains.
    if (request.method !== "GET" && request.method !== "HEAD" && !isOwnOrigin(origin, host, this.publicUrl)) {
      throw new ReinsError(
        "forbidden",
        "The request did not come from a page of Reins. Behind a proxy, set REINS_URL to its address.",
      );
    }
    return (await this.sessions()).principalOf(request);
  }
}
