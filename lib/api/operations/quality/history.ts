import { z } from "zod";
import { timeZone } from "../../../channels/shapes";
import { ReinsError } from "../../../core/errors";
import { stringifyJson } from "../../../core/json/json";
import { VIAS } from "../../../core/run/events";
import { Download } from "../../../platform/http/download";
import { runsAsCsv } from "../../../quality/history/csv";
import { deleteRuns, retentionDays, setRetentionDays } from "../../../quality/history/deletion";
import { runFilter, selectionOf, whereOf } from "../../../quality/history/filter";
import { listRuns, snapshotsOf, startersOf } from "../../../quality/history/list";
import { statsOf, toolStatsOf } from "../../../quality/history/stats";
import { readRun } from "../../../store/runs/run-rows";
import { OF_AN_AGENT, OF_THE_INSTALLATION, operation } from "../../operation";
import { pageSchema, paging } from "../../paging";
import { runSchema, viewOf } from "../../run-view";
import { byId, user } from "../../shapes";
import { byName } from "../building/definitions";

const MAX_PERIODS = 400;

const TOOLS_OFFERED = 1000;

const actor = z.object({ id: z.string(), name: z.string() });

const runSummary = z.object({
  ...runSchema.pick({
    id: true,
    agent: true,
    snapshot: true,
    kind: true,
    conversation: true,
    status: true,
    workedMs: true,
    createdAt: true,
  }).shape,

  version: z.int().nullable().describe("Null for a run of the draft."),
  via: z.enum(VIAS).nullable(),
  startedBy: actor.nullable(),
  user: user.nullable().describe("Whom the run acts for."),
  input: z.string().describe("Its beginning."),
  outcome: z.string().nullable().describe("The beginning of the output or error."),
  error: z
    .string()
    .nullable()
    .describe("The code that it failed with, or else tool_error or unusable_reply if a step holds one."),
  parent: z.string().nullable().describe("The run that called this agent as a tool."),
  steps: z.int(),
  errors: z.int().describe("Steps that hold an error."),
  tokens: z.int(),
  unmetered: z.boolean().describe("The provider reported no usage for some step, so `tokens` is too low."),
  cost: z.number().nullable(),
  totalCost: z.number().nullable().describe("With the cost of the agents that it called."),
});

const period = runFilter.required({ from: true, to: true }).extend({
  periodMinutes: z.coerce.number<number>().int().positive().multipleOf(15),
  timeZone: timeZone
    .unwrap()
    .optional()
    .describe("With this, periods follow that zone's clock, and days begin at its midnight."),
});

const retention = z.strictObject({
  days: z.int().min(1).max(36_500).nullable().describe("With null, runs are kept for good."),
});

/** Finding, charting, exporting and deleting recorded runs. */
export const history = {
  list: operation("operator", "GET /runs", "List runs, newest first")
    .meta(OF_AN_AGENT)
    .input(runFilter.extend(paging))
    .output(pageSchema(runSummary))
    .handler(async ({ input, context }) => listRuns(context.db, await selectionOf(context, input), input)),

  choices: operation("operator", "GET /run-filters", "The names by which runs can be filtered")
    .output(z.object({ agents: z.array(z.string()), tools: z.array(z.string()), starters: z.array(actor) }))
    .handler(async ({ context: { catalog, db } }) => ({
      agents: catalog.list("agent").map(({ name }) => name),
      tools: catalog
        .list("tool")
        .slice(0, TOOLS_OFFERED)
        .map(({ name }) => name),
      starters: await startersOf(db, catalog.projectId),
    })),

  snapshots: operation(
    "operator",
    "GET /agents/{name}/snapshots",
    "The latest 100 snapshots of an agent that have runs",
  )
    .input(byName)
    .output(
      z.object({
        items: z.array(
          z.object({ snapshot: z.string(), version: z.int().nullable(), firstRunAt: z.string(), runs: z.int() }),
        ),
      }),
    )
    .handler(async ({ input, context }) => ({
      items: await snapshotsOf(context.db, context.catalog.agentCalled(input.name)?.id ?? ""),
    })),

  stats: operation("operator", "GET /stats", "Runs, error rate, latency, tokens and cost: over time, and by agent")
    .input(
      period.refine(
        ({ from, to, periodMinutes }) => Date.parse(to) - Date.parse(from) <= MAX_PERIODS * periodMinutes * 60_000,
        `Ask for at most ${MAX_PERIODS} periods`,
      ),
    )
    .handler(async ({ input, context }) => statsOf(context, { ...(await selectionOf(context, input)), ...input })),

  toolStats: operation("operator", "GET /stats/tools", "Runs, calls, error rate and latency by tool")
    .input(runFilter)
    .handler(async ({ input, context }) => ({ items: await toolStatsOf(context, await selectionOf(context, input)) })),

  exportList: operation("operator", "GET /exports/runs", "Download the runs that a filter selects, as CSV")
    .input(runFilter)
    .handler(
      async ({ input, context }) =>
        new Download("runs.csv", "text/csv; charset=utf-8", runsAsCsv(context.db, await selectionOf(context, input))),
    ),

  exportRun: operation(
    "operator",
    "GET /runs/{id}/export",
    "Download a run with its events and its agent's snapshot, as JSON",
  )
    .input(byId)
    .handler(async ({ input: { id }, context: { runner, db, snapshots } }) => {
      const run = await runner.read(id);
      const whole = {
        run: runSchema.parse(viewOf(run)),
        snapshot: await snapshots.load(run.state.started.snapshot),
        events: (await readRun(db, id)).events,
      };
      return new Download(`run-${id}.json`, "application/json", [stringifyJson(whole, 2)]);
    }),

  remove: operation(
    "builder",
    "DELETE /runs/{id}",
    "Delete a run that has ended, with the runs of the agents that it called",
  )
    .input(byId.strict())
    .handler(async ({ input: { id }, context: { runner, db } }) => {
      const { parent } = (await runner.read(id)).state.started;
      if (await deleteRuns(db, { id })) return;
      throw new ReinsError(
        "conflict",
        parent
          ? `This run is deleted with the run that called it, ${parent}.`
          : "The run has not ended. Stop it first.",
      );
    }),

  removeListed: operation("builder", "POST /run-deletions", "Delete those of some runs that have ended")
    .input(z.strictObject({ ids: z.array(z.string()).max(10_000) }))
    .output(z.object({ deleted: z.int().describe("An inner agent's run goes only with the run that called it.") }))
    .handler(async ({ input, context }) => ({
      deleted: await deleteRuns(context.db, { id: { in: input.ids }, projectId: context.catalog.projectId }),
    })),

  removeMany: operation("admin", "POST /deletions", "Delete every ended run that a filter selects")
    .input(z.strictObject({ runs: runFilter.strict() }))
    .output(z.object({ deleted: z.int() }))
    .handler(async ({ input: { runs }, context }) => ({
      deleted: await deleteRuns(context.db, whereOf(await selectionOf(context, runs))),
    })),

  retention: operation("builder", "GET /retention", "For how long runs are kept")
    .output(retention)
    .handler(async ({ context }) => ({ days: await retentionDays(context.db) })),

  setRetention: operation("admin", "PUT /retention", "Delete ended runs once they are this old, beginning now")
    .meta(OF_THE_INSTALLATION)
    .input(retention)
    .handler(({ input, context }) => setRetentionDays(context.db, input.days)),
};
