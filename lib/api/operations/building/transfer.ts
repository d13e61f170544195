import { z } from "zod";
import { applyFiles, previewFiles } from "../../../building/transfer/apply";
import { exportFiles } from "../../../building/transfer/export";
import { name } from "../../../core/definitions/fields";
import { CHANGES, type Change, tallyOf } from "../../../core/definitions/transfer";
import { recordAction } from "../../../store/audit";
import { ENDS_ACCESS, operation, TAKES_A_FILE, UNAUDITED } from "../../operation";

/** How many changes are listed in the `name` of an audit log entry. */
const AUDITED_CHANGES = 5;

const files = z.array(z.strictObject({ path: z.string().max(4096), text: z.string().describe("YAML.") }));

const notes = z.array(z.string()).describe("Remarks to show to the user.");

const request = z.strictObject({
  files,
  prune: z.boolean().default(false).describe("Also delete every agent, tool and test that the files leave out."),
});

const report = z.object({
  changes: z.array(z.object({ change: z.enum(CHANGES), subject: z.string(), diff: z.string() })),
  unchanged: z.int(),
  notes,
  digest: z.string().describe("A hash of these changes."),
});

export const transfer = {
  export: operation("builder", "POST /exports", "Write agents, tools and tests as YAML, without secrets")
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        agents: z
          .array(name)
          .max(1000)
          .default([])
          .describe("Export only these agents and what they use. By default, everything."),
        oneFile: z.boolean().default(false).describe("One YAML stream, in place of a file for each."),
      }),
    )
    .output(
      z.object({
        files,
        notes,
        others: z.array(z.string()).describe("The paths of the files that were not selected."),
      }),
    )
    .handler(({ input, context }) => exportFiles(context, input)),

  preview: operation("builder", "POST /previews/apply", "Check YAML files, and show what applying them would change")
    .meta(TAKES_A_FILE)
    .input(request)
    .output(report)
    .handler(({ input, context }) => previewFiles(context, input)),

  apply: operation("builder", "POST /apply", "Create and update agents, tools and tests from YAML files, all or none")
    .meta(TAKES_A_FILE)
    .meta(UNAUDITED)
    .meta(ENDS_ACCESS)
    .input(
      request.extend({
        digest: z
          .string()
          .optional()
          .describe("The `digest` of a preview. The request fails if its changes now differ."),
      }),
    )
    .output(report)
    .handler(async ({ input, context }) => {
      const applied = await applyFiles(context, input);
      const subjects = applied.changes.slice(0, AUDITED_CHANGES).map(({ subject }) => subject);
      if (applied.changes.length > AUDITED_CHANGES) subjects.push("…");
      if (subjects.length > 0) {
        const name = `${subjects.join(", ")} (${tallyOf(applied, true)})`;
        const all = (kind: Change) =>
          applied.changes.flatMap(({ change, subject }) => (change === kind ? subject : []));
        const details = { name, created: all("create"), updated: all("update"), removed: all("delete") };
        await recordAction(context.db, context.principal, "transfer.apply", details);
      }
      return applied;
    }),
};
