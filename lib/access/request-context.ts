import type { IncomingMessage, ServerResponse } from "node:http";
import type { Principal, Rank } from "../core/roles";
import type { RunServices } from "../engine/runner/runner";
import type { Access } from "./access";
import { authorize, isAuthorized } from "./authorize";

export type RequestServices = RunServices & { access: Access };

/** The services, and what is known about one HTTP request. */
export type RequestContext = RequestServices & {
  principal: Principal;
  /** The client's IP address. */
  address(): string;
  header(name: string): string | undefined;
  /** Returns a signal that fires when the client disconnects. */
  disconnected(): AbortSignal;
  /** Closes the other open requests whose principals have lost access. */
  accessEnded(): Promise<void>;
};

/**
 * Authenticates a request and checks its role, before its body is read. If the principal loses access while the
 * response is still open, the connection is closed.
 */
export async function admitRequest<Services extends RequestServices>(
  services: Services,
  role: Rank,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Services & RequestContext> {
  const { access, db, catalog } = services;
  async function admit() {
    const principal = await access.authenticate(request);
    await authorize({ db, catalog, principal }, role, "none");
    return principal;
  }
  const mayContinue = (principal: Principal) => isAuthorized({ db, catalog, principal }, role, "some agent");
  return {
    ...services,
    principal: await access.openRequests.track(response, admit, mayContinue),
    accessEnded: () => access.ended(response),
    address: () => access.addressOf(request),
    header: (name: string) => request.headers[name]?.toString(),
    disconnected() {
      if (response.destroyed) return AbortSignal.abort();
      const controller = new AbortController();
      response.once("close", () => controller.abort());
      return controller.signal;
    },
  };
}
