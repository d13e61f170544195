import type { IncomingMessage, ServerResponse } from "node:http";
import proxyAddress from "proxy-addr";
import { ReinsError } from "../core/errors";
import { PERSON_HEADER, type Principal } from "../core/roles";
import type { Database } from "../store/database";
import { accessChanges, notifyOthers } from "../store/notifications";
import type { Vault } from "../store/vault";
import type { ApiKeys } from "./api-keys";
import { visitorOf } from "./chat-links";
import { OpenRequests } from "./open-requests";
import { isOwnOrigin } from "./origins";
import type { Sessions } from "./sessions";

/** Authentication: finds the principal of a request. What a principal may do is decided in authorize.ts. */
export class Access {
  #sessions?: Promise<Sessions>;

  readonly openRequests = new OpenRequests((request) => this.principalOf(request));

  constructor(
    readonly keys: ApiKeys,
    private readonly db: Database,
    private readonly vault: Vault,
    readonly publicUrl: string,
    private readonly proxies: string[],
  ) {
    accessChanges.on("ended", () => this.openRequests.recheck());
  }

  /** Loaded on first use, because a server that is called only with API keys never needs sessions. */
  sessions(): Promise<Sessions> {
    this.#sessions ??= import("./sessions").then(({ createSessions }) =>
      createSessions(this.db, this.vault, this.publicUrl, () => this.ended()),
    );
    return this.#sessions;
  }

  /** Call this when someone may have lost access. It closes their open requests in every process, except `keep`. */
  async ended(keep?: ServerResponse): Promise<void> {
    // If the notification is lost, the other processes find out at their next periodic check.
    await Promise.allSettled([
      this.openRequests.recheck(keep),
      ...notifyOthers(this.db, [{ edited: true, accessEnded: true }]),
    ]);
  }

  /** The client's IP address. Only the X-Forwarded-For entries that the listed proxies added are trusted. */
  addressOf(request: IncomingMessage): string {
    return proxyAddress(request, this.proxies);
  }

  /** Returns the request's principal, or throws if it has none. */
  async authenticate(request: IncomingMessage): Promise<Principal> {
    const principal = await this.principalOf(request);
    if (!principal)
      throw new ReinsError("unauthorized", "Sign in, or send a valid API key as `Authorization: Bearer KEY`.");
    const expected = request.headers[PERSON_HEADER];
    if (expected && expected !== principal.userId)
      throw new ReinsError("unauthorized", "Someone else has signed in since this page was opened. Reload it.");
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
