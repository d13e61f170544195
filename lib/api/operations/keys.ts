import { z } from "zod";
import { name } from "../../core/definitions/fields";
import { invalid, Refusal } from "../../core/refusal";
import { allows, ROLES, type Role } from "../../core/roles";
import type { Catalog } from "../../store/catalog";
import { operation } from "../operation";
import { pageOf, pageSchema, paging } from "../paging";
import { byId } from "../shapes";

const key = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  agent: z.string().nullable().describe("The one agent that it is limited to."),
  hint: z.string().describe("Its last characters."),
  createdAt: z.string(),
});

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
    .output(pageSchema(key))
    .handler(async ({ input, context }) =>
      pageOf(await context.access.keys.list(), input, (row) => show(context.catalog, row)),
    ),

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
      return show(catalog, await access.keys.create(name, role, agent && catalog.get("agent", agent).id));
    }),

  replace: operation("admin", "POST /keys/{id}/replace", "Give an API key a new secret, and end the old one")
    .input(byId)
    .output(newKey)
    .handler(async ({ input: { id }, context: { access, catalog, db } }) => {
      const old = (await access.keys.list()).find((key) => key.id === id);
      if (!old) throw new Refusal("not_found", "There is no such key.");
      const fresh = await access.keys.create(old.name, old.role as Role, old.agentId ?? undefined);
      // Runs, conversations and idempotency keys belong to the id, so the new key takes it over.
      await db.$transaction([
        db.apiKey.delete({ where: { id } }),
        db.apiKey.update({ where: { id: fresh.id }, data: { id } }),
      ]);
      return show(catalog, { ...fresh, id });
    }),

  revoke: operation("admin", "DELETE /keys/{id}", "Revoke an API key")
    .input(byId)
    .handler(({ input, context }) => context.access.keys.revoke(input.id)),
};
