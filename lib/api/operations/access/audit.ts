import { z } from "zod";
import { type Caller, isAuthorized } from "../../../access/authorize";
import { jsonObject } from "../../../core/definitions/fields";
import { type JsonObject, parseJson } from "../../../core/json/json";
import { runFilter } from "../../../quality/history/filter";
import { actorEmails } from "../../../store/audit";
import { operation } from "../../operation";
import { pageSchema, paging } from "../../paging";

const line = z
  .string()
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "Expected text on one line")
  .normalize()
  .optional();

const email = z.string().optional().describe("Set for a person, to distinguish people who have the same name.");

const entry = z.object({
  id: z.string(),
  at: z.string(),
  actor: z.string().describe("The name that the person or key had then."),
  actorId: z.string(),
  actorEmail: email,
  action: z.string().describe("Such as versions.publish."),
  target: z.string().nullable().describe("The name of the thing that the action was done to."),
  details: jsonObject,
});

/** The entries of this project, and for an admin of the installation, those that belong to no project. */
const visibleTo = async (caller: Caller) => ({
  OR: [
    { projectId: caller.catalog.projectId },
    ...((await isAuthorized(caller, "admin", "installation")) ? [{ projectId: null }] : []),
  ],
});

export const audit = {
  list: operation("admin", "GET /audit", "Who did what, newest first")
    .input(
      z.object({
        ...paging,
        cursor: line,
        actorId: line,
        action: line.describe("One action, such as versions.publish, or a whole area, such as versions."),
        target: line,
        ...runFilter.pick({ from: true, to: true }).shape,
      }),
    )
    .output(pageSchema(entry))
    .handler(async ({ input: { limit, cursor, actorId, action, target, from, to }, context, context: { db } }) => {
      const rows = await db.auditEntry.findMany({
        where: {
          ...(await visibleTo(context)),
          id: { lt: cursor },
          actorId,
          target,
          action: action && !action.includes(".") ? { startsWith: `${action}.` } : action,
          at: { gte: from && new Date(from), lt: to && new Date(to) },
        },
        orderBy: { id: "desc" },
        take: limit + 1,
      });
      const emails = await actorEmails(db);
      const items = rows.slice(0, limit).map((row) => ({
        ...row,
        at: row.at.toISOString(),
        actorEmail: emails.get(row.actorId),
        details: parseJson<JsonObject>(row.details),
      }));
      return { items, next: rows.length > limit ? items.at(-1)?.id : undefined };
    }),

  actors: operation("admin", "GET /audit/actors", "The people, keys and others that the log names")
    .output(z.object({ items: z.array(z.object({ id: z.string(), name: z.string(), email })) }))
    .handler(async ({ context, context: { db } }) => {
      const groups = await db.auditEntry.groupBy({
        by: ["actorId"],
        // Visitors are left out, because their number is unlimited and their names say nothing.
        where: { ...(await visibleTo(context)), NOT: { actorId: { startsWith: "visitor:" } } },
        _max: { actor: true },
      });
      const emails = await actorEmails(db);
      return { items: groups.map(({ actorId: id, _max }) => ({ id, name: _max.actor ?? id, email: emails.get(id) })) };
    }),
};
