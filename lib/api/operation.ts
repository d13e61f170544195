import { type HTTPMethod, type HTTPPath, os } from "@orpc/server";
import type { ZodType } from "zod";
import { authorize } from "../access/authorize";
import type { RequestContext, RequestServices } from "../access/request-context";
import type { Samples } from "../building/samples/samples";
import { asText, type JsonObject } from "../core/json/json";
import { LIMITS } from "../core/limits";
import type { Rank } from "../core/roles";
import { actorOf } from "../core/roles";
import type { Jobs } from "../engine/jobs/jobs";
import { recordAction } from "../store/audit";
import { auditDetailsOf } from "./audit-details";

export type Services = RequestServices & {
  jobs: Jobs;
  samples: Samples;
  openAiKey?: string;
};

export type Context = Services & RequestContext;

export type Meta = {
  role: Rank;
  maxBytes?: number;
  /** The resource that the input names: `agent` by name, or a run by `id`. Left out, it is the request's project. */
  about?: "agent" | "run" | "no agent" | "installation";
  /** False if the operation stores nothing, only starts a run, or writes its own entry in the audit log. */
  audited?: boolean;
  /** The operation may take access away, so open requests are checked again afterwards. True for every DELETE. */
  endsAccess?: boolean;
};

// oRPC merges each `.meta()` into the earlier ones, but its types ask for a complete Meta every time.
const partialMeta = (meta: Omit<Meta, "role">) => meta as Meta;

export const TAKES_A_FILE = partialMeta({ maxBytes: LIMITS.importBytes });
export const OF_AN_AGENT = partialMeta({ about: "agent" });
export const OF_A_RUN = partialMeta({ about: "run" });
export const OF_NO_AGENT = partialMeta({ about: "no agent" });
export const OF_THE_INSTALLATION = partialMeta({ about: "installation" });
export const UNAUDITED = partialMeta({ audited: false });
export const ENDS_ACCESS = partialMeta({ endsAccess: true });

/** Runs before the input is validated, whether the operation is called over HTTP or in process. */
async function authorizeOperation(context: Context, { role, about }: Meta, input: JsonObject) {
  if (!about || about === "installation") return authorize(context, role, about ?? "project");
  if (about === "no agent") return authorize(context, role, "none");
  await authorize(context, role, "some agent");
  if (about === "run") return authorize(context, role, { run: String(input.id) });

  // A principal that is limited to one agent may leave `agent` out. Filling it in also restricts lists to that agent.
  const onlyAgent = context.catalog.withId("agent", context.principal.agentId);
  if (onlyAgent) input.agent ??= onlyAgent.name;
  if (input.agent === undefined) return authorize(context, role, "project");
  return authorize(context, role, { agent: asText(input.agent).normalize() });
}

/** Declares a route with the least role that may call it. Every call is authorized, and every change is audited. */
export function operation(role: Rank, route: `${HTTPMethod} ${HTTPPath}`, summary: string) {
  const [method, path] = route.split(" ") as [HTTPMethod, HTTPPath];
  return os
    .$context<Context>()
    .$meta<Meta>({
      role,
      about: path.startsWith("/runs/{id}") ? "run" : undefined,
      audited: method !== "GET" && !path.startsWith("/previews/"),
      endsAccess: method === "DELETE",
    })
    .route({ method, path, summary, tags: path.split("/").slice(1, 2), description: `Needs the ${role} role.` })
    .use(async ({ context, procedure, path: action, next }, input) => {
      const { meta, inputSchema } = procedure["~orpc"];
      await authorizeOperation(context, meta, (input ?? {}) as JsonObject);
      const result = await next();
      if (meta.endsAccess) await context.accessEnded();
      if (meta.audited) {
        // The parsed input is logged, so that a field which the operation ignored cannot appear in the log.
        const parsed = (inputSchema as ZodType | undefined)?.parse(input);
        const name = action.join(".");
        const details = auditDetailsOf(context.catalog, name, parsed, result.output);
        const { principal, definitions } = context;
        // An action on the installation can still concern the request's project, as giving someone a role does.
        const [by, project] =
          meta.about === "installation"
            ? [actorOf(principal), definitions.projects().length > 1 && definitions.project(principal.projectId)?.name]
            : [principal, undefined];
        await recordAction(context.db, by, name, parsed, result.output, details, { project: project || undefined });
      }
      return result;
    });
}
