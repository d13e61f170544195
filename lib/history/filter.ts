import { z } from "zod";
import { name } from "../core/definitions/fields";
import { VIAS } from "../core/events";
import { STATUSES } from "../core/run-state";
import { RUN_KINDS } from "../core/staging";
import type { Prisma } from "../generated/prisma/client";
import { searchable } from "../store/run-rows";

const moment = z.iso.datetime({ offset: true, error: "Expected a time such as 2027-03-01T17:30:00Z" });

export const runFilter = z.object({
  agent: name.optional(),
  snapshot: z
    .string()
    .optional()
    .describe("A run's `snapshot`: the agent, its prompt and its tools exactly as they then were."),
  version: z.coerce
    .number<string>()
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .optional()
    .describe("Runs of this published version."),
  via: z.enum(VIAS).optional(),
  startedBy: z
    .string()
    .regex(/^[\w:.-]{1,200}$/, "Not the id of a person, key, visitor or trigger")
    .optional()
    .describe("The id of a person, key, visitor or trigger, as a listed run has it."),
  status: z.enum(STATUSES).optional(),
  kind: z.enum(RUN_KINDS).optional().describe("Left out: all but the runs of tests."),
  tool: z.string().optional().describe("Runs that called it."),
  error: z
    .string()
    .optional()
    .describe('An error code, or "any". With `tool`, "any" means that the tool itself failed.'),
  from: moment.optional(),
  to: moment.optional().describe("Exclusive."),
  text: z
    .string()
    .max(500)
    .optional()
    .describe("Found in the message, the outcome, a command or an error, in any letter case."),
  conversation: z.string().optional(),
});

export type RunFilter = z.infer<typeof runFilter>;

const timeOf = ({ from, to }: RunFilter) => ({ gte: from && new Date(from), lt: to && new Date(to) });

/** Narrows a query of tools' uses by what their own index holds. */
export const usesOf = (filter: RunFilter): Prisma.ToolUseWhereInput => ({
  tool: filter.tool,
  createdAt: timeOf(filter),
});

/** The list, the charts, the export and deletion all select runs through this, so their counts agree. */
export function whereOf({
  agent,
  snapshot,
  version,
  via,
  startedBy,
  status,
  kind,
  tool,
  error,
  from,
  to,
  text,
  conversation,
}: RunFilter): Prisma.RunWhereInput {
  const words = searchable(text ?? "")
    .split(/\s+/)
    .filter(Boolean);
  return {
    agent,
    snapshot,
    version,
    via,
    startedBy,
    status,
    conversation,
    kind: kind ?? { not: "test" },
    error: error === "any" ? { not: null } : error,
    createdAt: timeOf({ from, to }),
    toolUses: tool ? { some: { tool, errors: error === "any" ? { gt: 0 } : undefined } } : undefined,
    AND: words.map((word) => ({ text: { contains: word } })),
  };
}
