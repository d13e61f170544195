import { z } from "zod";
import { compare } from "../../../building/publishing/comparison";
import { bindingWarnings } from "../../../building/publishing/unfilled-bindings";
import { findVersion, getVersion, hasChanged, publish, sourceOfVersion } from "../../../building/publishing/versions";
import { planRollBack, rollBack, unpublish, withdraw } from "../../../building/publishing/withdrawal";
import { json } from "../../../core/definitions/fields";
import type { Source } from "../../../core/definitions/version";
import type { Version } from "../../../generated/prisma/client";
import { recordAction } from "../../../store/audit";
import { operation, UNAUDITED } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { versionName } from "../../shapes";
import { byName, note } from "./definitions";

const byNumber = byName.extend({ version: versionName.options[1] }).strict();

const summary = z.object({
  version: z.int(),
  snapshot: z.string(),
  withdrawn: z.boolean().describe("If so, only builders can run it."),
  by: z.string(),
  note: z.string().nullable(),
  createdAt: z.string(),
});

const show = (row: Omit<Version, "source">) => ({
  ...row,
  version: row.number,
  createdAt: row.createdAt.toISOString(),
});

const source = z
  .custom<Source>()
  .meta({ type: "object", description: "{ agent, tools, agents }, as they were written." });

const side = z.object({
  version: z.int().nullable().describe("Null for the draft."),
  snapshot: z.string(),
  digest: z.string().optional().describe("A hash of the draft, to pass when publishing."),
});

const change = z.object({
  kind: z.enum(["agent", "tool"]),
  name: z.string(),
  change: z.enum(["added", "changed", "removed"]),
  fields: z.array(z.object({ field: z.string(), before: json.optional(), after: json.optional() })),
  asks: z.boolean().optional().describe("Set where a tool starts or stops asking a person first."),
});

const testResult = z
  .object({ passed: z.int(), total: z.int(), run: z.string().optional(), at: z.string() })
  .optional()
  .describe("Left out unless the test, as it is now, has run on exactly this side.");

const warnings = z.array(z.string()).describe("The bound inputs that one of the agent's channels cannot fill.");

export const versions = {
  list: operation("builder", "GET /agents/{name}/versions", "List an agent's versions, newest first")
    .input(byName.extend(paging))
    .output(
      pageSchema(summary).extend({
        published: z.int().nullable().describe("The version that callers get."),
        changed: z.boolean().describe("Whether publishing the draft would make a new version."),
      }),
    )
    .handler(async ({ input, context }) => {
      const rows = await context.db.version.findMany({
        where: { agentId: context.catalog.get("agent", input.name).id },
        omit: { source: true },
        orderBy: { number: "desc" },
      });
      const current = rows.find(({ withdrawn }) => !withdrawn);
      return {
        ...pageOf(rows, input, show),
        published: current?.number ?? null,
        changed: !current || (await hasChanged(context, input.name, current)),
      };
    }),

  get: operation("builder", "GET /agents/{name}/versions/{version}", "Read a version, with its agent and tools")
    .input(byNumber)
    .output(summary.extend({ source }))
    .handler(async ({ input, context: { db, catalog } }) => {
      const row = await getVersion(db, catalog.get("agent", input.name), input.version);
      return { ...show(row), source: await sourceOfVersion(db, row.agentId, row.number) };
    }),

  diff: operation("builder", "GET /agents/{name}/diff", "Compare the draft or a version with an earlier one")
    .input(
      byName.extend({
        to: versionName.default("draft"),
        from: versionName.optional().describe("By default, the version that was published before `to`."),
      }),
    )
    .output(
      z.object({
        from: side.optional().describe("Left out if nothing was published then."),
        to: side,
        changes: z.array(change),
        notes: z.array(z.string()).describe("What differs though nobody edited it, such as Reins's own prompt."),
        warnings,
        tests: z.array(z.object({ name: z.string(), before: testResult, after: testResult })),
      }),
    )
    .handler(({ input, context }) => compare(context, input.name, input)),

  publish: operation("builder", "POST /agents/{name}/versions", "Publish the draft, unless it is already published")
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        ...byName.shape,
        note: note.optional(),
        digest: z
          .string()
          .optional()
          .describe("The `digest` of a diff. Publishing fails if the draft has changed since."),
      }),
    )
    .output(z.object({ version: z.int(), warnings: warnings.optional() }))
    .handler(async ({ input: { name, note, digest }, context }) => {
      const { db, catalog, principal } = context;
      const agent = catalog.get("agent", name);
      const before = await findVersion(db, agent.id);
      const version = await publish(context, name, principal.name, note || undefined, digest);
      if (version !== before?.number) await recordAction(db, principal, "versions.publish", { name, version, note });
      const warnings = await bindingWarnings(context, agent.id, (await getVersion(db, agent, version)).snapshot);
      return { version, warnings: warnings.length > 0 ? warnings : undefined };
    }),

  previewRollBack: operation("builder", "GET /agents/{name}/rollback", "Show what publishing a version again would do")
    .input(byNumber)
    .output(
      z.object({
        published: z.int().nullable().describe("The version that callers get now."),
        withdrawn: z.boolean().describe("Whether the version to publish was withdrawn."),
        withdraws: z.array(z.int()).describe("The later versions that callers could no longer run."),
        digest: z.string(),
      }),
    )
    .handler(({ input, context }) => planRollBack(context, input.name, input.version)),

  rollBack: operation("builder", "POST /agents/{name}/rollback", "Publish a version again, and withdraw later ones")
    .input(
      byNumber.extend({
        digest: z
          .string()
          .optional()
          .describe("The `digest` of a preview. The request fails if its effects now differ."),
      }),
    )
    .handler(({ input, context }) => rollBack(context, input.name, input.version, input.digest)),

  withdraw: operation("builder", "DELETE /agents/{name}/versions/{version}", "Withdraw an earlier version")
    .input(byNumber)
    .handler(({ input, context }) => withdraw(context, input.name, input.version)),

  unpublish: operation("builder", "DELETE /agents/{name}/versions", "Withdraw every version")
    .input(byName.strict())
    .handler(({ input, context }) => unpublish(context, input.name)),
};
