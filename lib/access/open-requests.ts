import type { IncomingMessage, ServerResponse } from "node:http";
import type { Principal } from "../core/roles";

/** Nothing announces a session that expires, so requests are also checked this often. */
const SWEEP_MS = 10_000;

type Allowed = (principal: Principal) => boolean;

/**
 * The requests that were admitted and are not answered yet: streams, downloads and waits for a run. One whose caller
 * has lost access is cut off. A clean end would let a client take half an answer for the whole.
 */
export class OpenRequests {
  readonly #open = new Map<ServerResponse, Allowed>();
  #checks = 0;

  constructor(private readonly principalOf: (request: IncomingMessage) => Promise<Principal | undefined>) {
    setInterval(() => this.recheck(), SWEEP_MS).unref();
  }

  /** Admits a request, and lets it go on for as long as its principal is `allowed`. */
  async hold(response: ServerResponse, admit: () => Promise<Principal>, allowed: Allowed): Promise<Principal> {
    const checks = this.#checks;
    const principal = await admit();
    // A check that began meanwhile did not see this request, and its access may have ended since it was looked up.
    if (checks !== this.#checks) return this.hold(response, admit, allowed);
    if (!response.closed) {
      this.#open.set(response, allowed);
      response.once("close", () => this.#open.delete(response));
    }
    return principal;
  }

  /** Looks each credential up once. The request that asks for this is `spared`, so that it can be answered. */
  async recheck(spared?: ServerResponse): Promise<void> {
    this.#checks++;
    const others = [...this.#open].filter(([response]) => response !== spared);
    const lookups = new Map<string, Promise<Principal | undefined>>();
    // A lookup that fails ends nothing, since a wait outlasts an outage of the database.
    await Promise.allSettled(
      others.map(async ([response, allowed]) => {
        const { authorization, cookie } = response.req.headers;
        const credential = `${authorization}\n${cookie}`;
        if (!lookups.has(credential)) lookups.set(credential, this.principalOf(response.req));
        const principal = await lookups.get(credential);
        if (!principal || !allowed(principal)) response.destroy();
      }),
    );
  }
}
