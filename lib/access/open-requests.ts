import type { IncomingMessage, ServerResponse } from "node:http";
import { ReinsError } from "../core/errors";
import type { Principal } from "../core/roles";
import { requestedProject } from "./requested-project";

/** No notification is sent when a session expires, so open requests are also checked at this interval. */
const RECHECK_MS = 10_000;

/** For example, the request's project has been deleted. */
const ignoreDenial = (error: unknown) =>
  error instanceof ReinsError && error.status < 500 ? undefined : Promise.reject(error);

type MayContinue = (principal: Principal) => Promise<boolean>;

/**
 * The requests that were admitted and are still open: streams, downloads and waits for a run. When a principal loses
 * access, its connections are destroyed. After a clean end, a client could mistake half an answer for the whole.
 */
export class OpenRequests {
  readonly #open = new Map<ServerResponse, MayContinue>();
  #checks = 0;

  constructor(private readonly principalOf: (request: IncomingMessage) => Promise<Principal | undefined>) {
    setInterval(() => this.recheck(), RECHECK_MS).unref();
  }

  /** Admits a request, and keeps it open for as long as `mayContinue` accepts its principal. */
  async track(response: ServerResponse, admit: () => Promise<Principal>, mayContinue: MayContinue): Promise<Principal> {
    const checks = this.#checks;
    const principal = await admit();
    // A recheck that began during `admit` missed this request, whose principal may just have lost access.
    if (checks !== this.#checks) return this.track(response, admit, mayContinue);
    if (!response.closed) {
      this.#open.set(response, mayContinue);
      response.once("close", () => this.#open.delete(response));
    }
    return principal;
  }

  /** Looks up each credential once. `keep` is the request that caused the recheck, which must still be answered. */
  async recheck(keep?: ServerResponse): Promise<void> {
    this.#checks++;
    const others = [...this.#open].filter(([response]) => response !== keep);
    const lookups = new Map<string, Promise<Principal | undefined>>();
    // A failed lookup closes nothing, so that waiting for a run survives a database outage.
    await Promise.allSettled(
      others.map(async ([response, mayContinue]) => {
        const { authorization, cookie } = response.req.headers;
        const credential = [authorization, cookie, requestedProject(response.req)].join("\n");
        if (!lookups.has(credential)) lookups.set(credential, this.principalOf(response.req).catch(ignoreDenial));
        const principal = await lookups.get(credential);
        if (!principal || !(await mayContinue(principal))) response.destroy();
      }),
    );
  }
}
