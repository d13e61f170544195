import { z } from "zod";
import { checkAgent } from "../../../building/catalog/checks";
import { saving } from "../../../building/catalog/edits";
import { findingsOnAgent, findingsOnUsage } from "../../../building/coach/agent-findings";
import { timeZone } from "../../../channels/shapes";
import { agentSchema } from "../../../core/definitions/agent";
import { previewOf } from "../../../engine/debugging/preview";
import { snapshotOf } from "../../../engine/runner/freeze";
import type { Entry } from "../../../store/definitions/entry";
import { toolsOf } from "../../../store/definitions/references";
import { operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { finding } from "../../shapes";
import { byName, commonOperations, stamp, stampOf, stampOnSave } from "./definitions";
import { audienceOperations } from "./sharing";

const storedAgent = agentSchema.extend(stamp);

const show = (entry: Entry<"agent">) => ({ ...stampOf(entry), ...entry.spec });

export const agents = {
  ...commonOperations("agent", "builder"),
  ...audienceOperations,

  list: operation("builder", "GET /agents", "List agents")
    .input(z.object(paging))
    .output(pageSchema(storedAgent))
    .handler(({ input, context }) => pageOf(context.catalog.list("agent"), input, show)),

  get: operation("builder", "GET /agents/{name}", "Read an agent")
    .input(byName)
    .output(storedAgent)
    .handler(({ input, context }) => show(context.catalog.get("agent", input.name))),

  save: operation("builder", "PUT /agents/{name}", "Create or replace an agent")
    .input(agentSchema.extend(stampOnSave))
    .output(storedAgent)
    .handler(async ({ input: { id, name, revision, updatedAt, ...agent }, context: { catalog } }) => {
      await checkAgent(agent);
      await catalog.edit(() => saving(catalog, "agent", name, agent, revision));
      return show(catalog.get("agent", name));
    }),

  prompt: operation("builder", "GET /agents/{name}/prompt", "Preview what the model is sent")
    .input(byName.extend({ timeZone }))
    .output(
      z.object({
        system: z.string(),
        tools: z
          .array(z.object({ name: z.string(), definition: z.string(), tokens: z.int() }))
          .describe("Every matched tool."),
        tokens: z.int().describe("Of the system prompt and the tools offered with it, by the o200k tokenizer."),
        searchesTools: z.boolean(),
        request: z.unknown().describe("The body of a first request."),
      }),
    )
    .handler(async ({ input, context }) =>
      previewOf(context.catalog, await snapshotOf(context, input.name), input.timeZone),
    ),

  findings: operation("builder", "GET /agents/{name}/findings", "What the coach finds in an agent and its tools")
    .input(byName.extend(paging))
    .output(pageSchema(finding).extend({ total: z.int() }))
    .handler(async ({ input, context: { catalog, db } }) => {
      const { id, spec: agent } = catalog.get("agent", input.name);
      const tools = toolsOf(catalog, agent);
      const findings = [...(tools.length > 0 ? await findingsOnUsage(db, id) : []), ...findingsOnAgent(agent, tools)];
      return { ...pageOf(findings, input, (item) => item), total: findings.length };
    }),
};
