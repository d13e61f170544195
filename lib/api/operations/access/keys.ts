import { z } from "zod";
import { keyMakers } from "../../../access/api-keys";
import { name } from "../../../core/definitions/fields";
import { invalid } from "../../../core/errors";
import { allows, ROLES, type Role } from "../../../core/roles";
import type { Catalog } from "../../../store/definitions/catalog";
import { ENDS_ACCESS, operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { byId } from "../../shapes";

const key = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  agent: z.string().nullable().describe("The one agent that it is limited to."),
  hint: z.string().describe("Its last characters."),
  createdAt: z.string(),
});

const listedKey = key.extend({ by: z.string().optional().describe("Who made it, or last replaced it.") });

const newKey = key.extend({ key: z.string().describe("The secret, which is shown only this once.") });

const show = <Row extends { role: string; createdAt: Date; agentId: string | null }>(catalog: Catalog, row: Row) => ({
  ...row,
  role: row.role as Role,
  agent: row.agentId && (catalog.withId("agent", row.agentId)?.name ?? "(deleted)"),
  createdAt: row.createdAt.toISOString(),
});

export const keys = {
  list: operation("admin", "GET /keys", "List API keys")
    .input(z.object(paging))
    .output(pageSchema(listedKey))
    .handler(async ({ input, context: { access, catalog, db } }) => {
      const makers = await keyMakers(db);
      return pageOf(await access.keys.list(catalog.projectId), input, (row) =>
        show(catalog, { ...row, by: makers.get(row.id)?.name }),
      );
    }),

  create: operation("admin", "POST /keys", "Create an API key, which is shown only this once")
    .input(
      z.strictObject({
        name,
        role: z.enum(ROLES).default("builder"),
        agent: name.optional().describe("Limits a chat or operator key to this agent."),
      }),
    )
    .output(newKey)
    .handler(async ({ input: { name, role, agent }, context: { access, catalog } }) => {
      if (agent && allows(role, "builder")) throw invalid("Only a chat or operator key can be limited to one agent.");
      return show(
        catalog,
        await access.keys.create(catalog.projectId, name, role, agent && catalog.get("agent", agent).id),
      );
    }),

  replace: operation("admin", "POST /keys/{id}/replace", "Give an API key a new secret, and end the old one")
    .meta(ENDS_ACCESS)
    .input(byId)
    .output(newKey)
    .handler(async ({ input: { id }, context: { access, catalog } }) =>
      show(catalog, await access.keys.replace(catalog.projectId, id)),
    ),

  revoke: operation("admin", "DELETE /keys/{id}", "Revoke an API key")
    .input(byId)
    .handler(({ input, context }) => context.access.keys.revoke(context.catalog.projectId, input.id)),
};
