import type { IncomingMessage, ServerResponse } from "node:http";
import proxyAddress from "proxy-addr";
import { ReinsError } from "../core/errors";
import { FIRST_PROJECT } from "../core/projects";
import { PERSON_HEADER, type Principal } from "../core/roles";
import { accessChanges, notifyOthers } from "../store/notifications";
import type { GlobalStores } from "../store/stores";
import type { ApiKeys } from "./api-keys";
import { OTHER_PROJECT } from "./authorize";
import { visitorOf } from "./chat-links";
import { OpenRequests } from "./open-requests";
import { isOwnOrigin } from "./origins";
import { principalOfPerson } from "./people";
import { requestedProject } from "./requested-project";
import type { Sessions } from "./sessions";

/** Authentication: finds the principal of a request. What a principal may do is decided in authorize.ts. */
export class Access {
  #sessions?: Promise<Sessions>;

  readonly openRequests = new OpenRequests((request) => this.principalOf(request));

  constructor(
    readonly keys: ApiKeys,
    private readonly stores: GlobalStores,
    readonly publicUrl: string,
    private readonly proxies: string[],
  ) {
    accessChanges.on("ended", () => this.openRequests.recheck());
  }

  /** Loaded on first use, because a server that is called only with API keys never needs sessions. */
  sessions(): Promise<Sessions> {
    this.#sessions ??= import("./sessions").then(({ createSessions }) =>
      createSessions(this.stores.db, this.stores.vault, this.publicUrl, () => this.ended()),
    );
    return this.#sessions;
  }

  /** Call this when someone may have lost access. It closes their open requests in every process, except `keep`. */
  async ended(keep?: ServerResponse): Promise<void> {
    // If the notification is lost, the other processes find out at their next periodic check.
    await Promise.allSettled([
      this.openRequests.recheck(keep),
      ...notifyOthers(this.stores.db, [{ edited: true, accessEnded: true }]),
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
    if (key) {
      const principal = (await this.keys.principalOf(key)) ?? (await visitorOf(this.stores, key));
      return principal && this.#inRequestedProject(principal, requestedProject(request));
    }
    if (!cookie) return undefined;
    // Same-site cookies are still sent by pages on other ports and subdomains.
    if (request.method !== "GET" && request.method !== "HEAD" && !isOwnOrigin(origin, host, this.publicUrl)) {
      throw new ReinsError(
        "forbidden",
        "The request did not come from a page of Reins. Behind a proxy, set REINS_URL to its address.",
      );
    }
    const person = await (await this.sessions()).personOf(request);
    return (
      person && principalOfPerson(this.stores.db, person, this.#projectIdFor(requestedProject(request), person.role))
    );
  }

  #inRequestedProject(key: Principal, name: string | undefined): Principal {
    if (!key.limitedToProject) return { ...key, projectId: this.#projectIdFor(name, key.role) };
    if (name === undefined || name === this.stores.definitions.project(key.projectId)?.name) return key;
    throw new ReinsError("forbidden", OTHER_PROJECT);
  }

  /** Only admins learn that a project does not exist. For anyone else it is a project in which they have no role. */
  #projectIdFor(name: string | undefined, role: string): string {
    const id = name === undefined ? FIRST_PROJECT : this.stores.definitions.projectNamed(name)?.id;
    if (id === undefined && role === "admin") throw new ReinsError("not_found", `There is no project named "${name}".`);
    return id ?? "";
  }
}
