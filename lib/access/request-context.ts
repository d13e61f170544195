import type { IncomingMessage, ServerResponse } from "node:http";
import type { Principal, Rank } from "../core/roles";
import type { GlobalServices } from "../engine/runner/runner";
import { inProject } from "../store/stores";
import type { Access } from "./access";
import { authorize, type Caller, isAuthorized, type Resource } from "./authorize";

export type RequestServices = GlobalServices & { access: Access };

/** The services, and what is known about one HTTP request. */
export type RequestContext = RequestServices &
  Caller & {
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
  const { access } = services;
  const callerFor = (principal: Principal) => ({ ...inProject(services, principal.projectId), principal });
  async function admit() {
    const principal = await access.authenticate(request);
    await authorize(callerFor(principal), role, "none");
    return principal;
  }
  // A run never changes its project or its agent, so only the agents have to be checked again.
  const needed: [Rank, Resource][] = [[role, "some agent"]];
  async function mayContinue(principal: Principal) {
    for (const right of needed) if (!(await isAuthorized(callerFor(principal), ...right))) return false;
    return true;
  }

  return {
    ...callerFor(await access.openRequests.track(response, admit, mayContinue)),
    onAuthorized(rank: Rank, resource: Resource) {
      if (typeof resource === "object" && "agent" in resource) needed.push([rank, resource]);
    },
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
