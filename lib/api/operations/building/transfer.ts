import { z } from "zod";
import { authorize, isAuthorized } from "../../../access/authorize";
import { authorizedIn } from "../../../access/other-project";
import { getProject } from "../../../building/projects/projects";
import { applyFiles, type ListedChange, previewFiles } from "../../../building/transfer/apply";
import { copyAgent, previewCopy } from "../../../building/transfer/copy";
import { exportFiles } from "../../../building/transfer/export";
import { unfilledIn } from "../../../building/transfer/publications";
import { name } from "../../../core/definitions/fields";
import { CHANGES, type Change, CLASH_CHOICES, tallyOf } from "../../../core/definitions/transfer";
import { invalid } from "../../../core/errors";
import { actorOf } from "../../../core/roles";
import { recordAction } from "../../../store/audit";
import { type Context, ENDS_ACCESS, operation, TAKES_A_FILE, UNAUDITED } from "../../operation";
import { note } from "./definitions";

/** How many changes are listed in the `name` of an audit log entry. */
const AUDITED_CHANGES = 5;

const files = z.array(z.strictObject({ path: z.string().max(4096), text: z.string().describe("YAML.") }));

const notes = z.array(z.string()).describe("Remarks to show to the user.");

const request = z.strictObject({
  files,
  prune: z
    .boolean()
    .default(false)
    .describe("Also delete every agent, tool and test that the files leave out, and triggers missing from a list."),
  publish: z
    .boolean()
    .default(false)
    .describe("Also publish the files' agents that differ from their published versions."),
  note: note.optional().describe("The note on the versions that are published."),
});

const seen = z.string().optional().describe("The `digest` of a preview. The request fails if its changes now differ.");

const summary = z.object({
  changes: z.array(z.object({ change: z.enum(CHANGES), subject: z.string(), diff: z.string() })),
  unchanged: z.int(),
  notes,
  digest: z.string().describe("A hash of these changes."),
});

const report = summary.extend({
  warnings: z
    .array(z.string())
    .describe("Each link or webhook that opens, audience that widens and schedule that starts."),
  newAddresses: z
    .array(z.object({ subject: z.string(), page: z.string().describe("The page that shows the address.") }))
    .describe("The webhooks and chat links that get a new secret address."),
});

const copyRequest = z.strictObject({
  name,
  to: name.describe("The other project."),
  onClash: z
    .enum(CLASH_CHOICES)
    .optional()
    .describe("What to do with what that project has under the same name. Left out, a clash fails the copy."),
});

const copyReport = summary.extend({
  clashes: z.array(z.string()).describe("What that project has under the same name, with other content."),
  gains: z
    .array(z.object({ agent: z.string(), tools: z.array(z.string()) }))
    .describe("The agents there, copied ones included, that get more tools because their tags match."),
  missing: z
    .array(z.object({ kind: z.enum(["model", "connection"]), name: z.string() }))
    .describe("What that project lacks. An admin shares these, or adds them there."),
  problems: z.array(z.string()).describe("What else prevents the copy."),
});

const withFullLinks = ({ access }: Context, { newAddresses, ...rest }: z.infer<typeof report>) => ({
  ...rest,
  newAddresses: newAddresses.map(({ subject, page }) => ({ subject, page: access.publicUrl + page })),
});

async function recordChanges({ db, principal }: Context, applied: { changes: ListedChange[]; unchanged: number }) {
  // Each version has an entry of its own.
  const changes = applied.changes.filter(({ change }) => change !== "publish");
  if (changes.length === 0) return;
  const subjects = changes.slice(0, AUDITED_CHANGES).map(({ subject }) => subject);
  if (changes.length > AUDITED_CHANGES) subjects.push("…");
  const name = `${subjects.join(", ")} (${tallyOf(applied, true)})`;
  const all = (kind: Change) => changes.flatMap(({ change, subject }) => (change === kind ? subject : []));
  const details = { name, created: all("create"), updated: all("update"), removed: all("delete") };
  await recordAction(db, principal, "transfer.apply", details);
}

async function targetOf(context: Context, project: string): Promise<Context> {
  const target = await authorizedIn(context, project, "builder");
  if (getProject(context.definitions, project).id === context.catalog.projectId)
    throw invalid("The agent is in that project already. Duplicate it instead.");
  return target;
}

export const transfer = {
  export: operation("builder", "POST /exports", "Write agents, tools, tests and channels as YAML, without secrets")
    .meta(UNAUDITED)
    .input(
      z.strictObject({
        agents: z
          .array(name)
          .max(1000)
          .default([])
          .describe("Export only these agents and what they use. By default, everything."),
        channels: z.boolean().default(true).describe("Whether to include triggers, chat links and audiences."),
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
    .handler(async ({ input, context }) => withFullLinks(context, await previewFiles(context, input))),

  apply: operation("builder", "POST /apply", "Create, update and publish what YAML files describe, all or none")
    .meta(TAKES_A_FILE)
    .meta(UNAUDITED)
    .meta(ENDS_ACCESS)
    .input(request.extend({ digest: seen }))
    .output(
      report.extend({
        unfilled: z.array(z.string()).describe("The new versions' bound inputs that a channel cannot fill."),
      }),
    )
    .handler(async ({ input, context }) => {
      const { db, principal } = context;
      const note = input.note || undefined;
      const applied = await applyFiles(context, { ...input, note, by: principal.name });
      await recordChanges(context, applied.report);
      for (const { agent: name, version } of applied.publications)
        await recordAction(db, principal, "versions.publish", { name, version, note });
      return { ...withFullLinks(context, applied.report), unfilled: await unfilledIn(context, applied.publications) };
    }),

  previewCopy: operation("builder", "POST /previews/copy", "Show what copying an agent to another project would do")
    .input(copyRequest)
    .output(copyReport.extend({ mayShare: z.boolean().describe("Whether the caller may share what is missing.") }))
    .handler(async ({ input, context }) => ({
      ...(await previewCopy(context, await targetOf(context, input.to), input)),
      mayShare: await isAuthorized(context, "admin", "installation"),
    })),

  copy: operation(
    "builder",
    "POST /agents/{name}/copy",
    "Copy an agent with what it needs to another project in which the caller is a builder",
  )
    .meta(UNAUDITED)
    .input(
      copyRequest.extend({
        share: z.boolean().default(false).describe("Also share the models and connections that it lacks. For admins."),
        digest: seen,
      }),
    )
    .output(copyReport)
    .handler(async ({ input, context }) => {
      const { db, definitions, principal } = context;
      const target = await targetOf(context, input.to);
      if (input.share)
        await authorize(context, "admin", "installation", "Sharing a model or a connection needs the admin role.");
      const copied = await copyAgent(context, target, input);
      if (copied.changes.length > 0) await recordAction(db, principal, "transfer.copy", input);
      await recordChanges(target, copied);
      for (const { kind, name } of copied.missing) {
        const projects = target.catalog.find(kind, name)?.sharedWith?.map((id) => definitions.project(id)?.name);
        await recordAction(db, actorOf(principal), `${kind}s.share`, { name, projects });
      }
      return copied;
    }),
};
