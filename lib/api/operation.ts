import { type HTTPMethod, type HTTPPath, os } from "@orpc/server";
import type { Access } from "../auth/access";
import { LIMITS } from "../core/limits";
import type { Principal, Role } from "../core/roles";
import type { Evaluator } from "../evals/evaluator";
import type { Stores } from "../runner/live-run";
import type { Runner } from "../runner/runner";
import type { Samples } from "../samples/samples";

export type Services = Stores & {
  runner: Runner;
  evaluator: Evaluator;
  access: Access;
  samples: Samples;
  openAiKey?: string;
};

export type Context = Services & {
  principal: Principal;
  /** Returns a signal that fires when the client goes away. */
  disconnected(): AbortSignal;
};

export type Meta = { role: Role; maxBytes?: number };

export const TAKES_A_FILE: Meta = { role: "builder", maxBytes: LIMITS.importBytes };

/** Declares a route. There is no way to declare one without the least role that may call it. */
export function operation(role: Role, route: `${HTTPMethod} ${HTTPPath}`, summary: string) {
  const [method, path] = route.split(" ") as [HTTPMethod, HTTPPath];
  return os
    .$context<Context>()
    .$meta<Meta>({ role })
    .route({ method, path, summary, tags: path.split("/").slice(1, 2) });
}
