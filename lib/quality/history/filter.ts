import { z } from "zod";
import { name } from "../../core/definitions/fields";
import { VIAS } from "../../core/run/events";
import { STATUSES } from "../../core/run/run-state";
import { RUN_KINDS } from "../../core/run/staging";
import { userKey } from "../../core/users";
import type { Prisma } from "../../generated/prisma/client";
import { searchable } from "../../store/runs/run-rows";
import type { Stores } from "../../store/stores";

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
  user: userKey.shape.id.optional().describe("The id or email address of the user that the runs act for."),
  issuer: userKey.shape.issuer.optional().describe("Who vouches for that user. Two issuers may use the same id."),
  status: z.enum(STATUSES).optional(),
  kind: z.enum(RUN_KINDS).optional().describe("Left out: all but the runs of tests."),
  tool: z.string().optional().describe("Runs that called it."),
  error: z
    .string()
    .optional()
    .describe(
      'An error code, or "any". "tool_error" finds every run in which a tool failed. With `tool`, both mean that this tool failed.',
    ),
  from: moment.optional(),
  to: moment.optional().describe("Exclusive."),
  text: z
    .string()
    .max(500)
    .optional()
    .describe("Found in the message, the answer, a command or an error, in any letter case."),
  conversation: z.string().optional(),
});

export type RunFilter = z.infer<typeof runFilter>;

const timeOf = ({ from, to }: RunFilter) => ({ gte: from && new Date(from), lt: to && new Date(to) });

/** A filter with its names resolved to ids. */
export type RunSelection = RunFilter & {
  projectId: string;
  agentId?: string;
  toolId?: string;
  conversationIds?: string[];
};

/** If no agent or tool has the name now, it selects the runs of deleted ones that had it. */
export async function selectionOf({ db, catalog }: Stores, filter: RunFilter): Promise<RunSelection> {
  const { agent, tool, conversation } = filter;
  const named = conversation
    ? await db.conversation.findMany({ where: { name: conversation }, select: { id: true } })
    : [];
  return {
    ...filter,
    projectId: catalog.projectId,
    agentId: agent && catalog.agentCalled(agent)?.id,
    toolId: tool && catalog.find("tool", tool)?.id,
    conversationIds: conversation ? [conversation, ...named.map(({ id }) => id)] : undefined,
  };
}

const ofTool = ({ tool, toolId }: RunSelection) => (toolId ? { toolId } : { tool: tool || undefined });

/**
 * The same, for one run's calls. The double negation keeps SQLite on the primary key. With the index by tool, it would read
 * all of the tool's calls again for each run.
 */
const ofToolInRun = (selection: RunSelection) =>
  selection.toolId ? { NOT: { toolId: { not: selection.toolId } } } : ofTool(selection);

/** The conditions that the index of the ToolUse table can answer. */
export const usesOf = (selection: RunSelection): Prisma.ToolUseWhereInput => ({
  ...ofTool(selection),
  createdAt: timeOf(selection),
});

export const ofUsersCalled = (idOrEmail: string): Prisma.RunWhereInput => ({
  OR: [{ userId: idOrEmail }, { userEmail: idOrEmail.toLowerCase() }],
});

/** The list, the charts, the export and deletion all select runs through this, so their counts agree. */
export function whereOf(selection: RunSelection): Prisma.RunWhereInput {
  const { agent, agentId, snapshot, version, via, startedBy, status, kind, tool, error, text, conversationIds } =
    selection;
  const words = searchable(text ?? "")
    .split(/\s+/)
    .filter(Boolean);
  // A run that failed because of a tool has its own error code and not "tool_error", so this looks at the calls.
  const toolFailed = error === "tool_error" || (error === "any" && Boolean(tool));
  return {
    projectId: selection.projectId,
    ...(agentId ? { agentId } : { agent }),
    snapshot,
    version,
    via,
    startedBy,
    ...(selection.user && ofUsersCalled(selection.user)),
    userIssuer: selection.issuer,
    status,
    conversation: conversationIds && { in: conversationIds },
    kind: kind ?? { not: "test" },
    error: error === "any" || toolFailed ? { not: null } : error,
    createdAt: timeOf(selection),
    toolUses:
      tool || toolFailed
        ? { some: { ...ofToolInRun(selection), errors: toolFailed ? { gt: 0 } : undefined } }
        : undefined,
    AND: words.map((word) => ({ text: { contains: word } })),
  };
}
