import { type HTTPMethod, type HTTPPath, os } from "@orpc/server";
import type { ZodType } from "zod";
import type { Access } from "../access/access";
import type { Samples } from "../building/samples/samples";
import { LIMITS } from "../core/limits";
import type { Principal, Rank } from "../core/roles";
import type { Runner } from "../engine/runner/runner";
import type { Evaluator } from "../quality/evaluations/evaluator";
import { recordAction } from "../store/audit";
import type { Stores } from "../store/stores";
import { detailsOf } from "./audit-details";
import { withinReach } from "./reach";

export type Services = Stores & {
  runner: Runner;
  evaluator: Evaluator;
  access: Access;
  samples: Samples;
  openAiKey?: string;
};

export type Context = Services & {
  principal: Principal;
  /** The client's IP address. */
  address(): string;
  header(name: string): string | undefined;
  /** Returns a signal that fires when the client goes away. */
  disconnected(): AbortSignal;
  /** Cuts off the other requests whose callers have lost access. */
  accessEnded(): Promise<void>;
};

export type Meta = {
  role: Rank;
  maxBytes?: number;
  /** What its input names. Without this, a principal that is limited to one agent is refused. */
  about?: "agent" | "run" | "no agent";
  /** False if it stores nothing, only starts a run, or writes its own entry in the audit log. */
  audited?: boolean;
  /** It may take access away from someone, as any DELETE may. */
  endsAccess?: boolean;
};

// oRPC types a later `meta` as a whole one, though it merges them.
const also = (meta: Omit<Meta, "role">) => meta as Meta;

export const TAKES_A_FILE = also({ maxBytes: LIMITS.importBytes });
export const OF_AN_AGENT = also({ about: "agent" });
export const OF_A_RUN = also({ about: "run" });
export const OF_NO_AGENT = also({ about: "no agent" });
export const UNAUDITED = also({ audited: false });
export const ENDS_ACCESS = also({ endsAccess: true });

/** Declares a route. There is no way to declare one without the least role that may call it. */
export function operation(role: Rank, route: `${HTTPMethod} ${HTTPPath}`, summary: string) {
  const [method, path] = route.split(" ") as [HTTPMethod, HTTPPath];
  return os
    .$context<Context>()
    .$meta<Meta>({ role, audited: method !== "GET" && !path.startsWith("/previews/"), endsAccess: method === "DELETE" })
    .route({ method, path, summary, tags: path.split("/").slice(1, 2), description: `Needs the ${role} role.` })
    .use(async ({ context, procedure, path: action, next }, input) => {
      const {
        meta: { about, audited, endsAccess },
        inputSchema,
      } = procedure["~orpc"];
      if (context.principal.agentId) await withinReach(context, about, input as Record<string, unknown>);
      const result = await next();
      if (endsAccess) await context.accessEnded();
      if (audited) {
        // As the operation understood it, so that a field which it ignored cannot mislead the log.
        const understood = (inputSchema as ZodType | undefined)?.parse(input);
        const name = action.join(".");
        const details = detailsOf(context.catalog, name, understood, result.output);
        await recordAction(context.db, context.principal, name, understood, result.output, details);
      }
      return result;
    });
}
