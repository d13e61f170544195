import type { Database } from "../../store/database";
import type { Finding } from "./finding";

const RECENT = 50;
const ENOUGH = 10;

/** An agent earns its cost by deciding what to call. Its recent runs show whether it ever has to. */
export async function findingsOnUsage(db: Database, agentId: string): Promise<Finding[]> {
  const runs = await db.run.findMany({
    where: { agentId, kind: "run", status: "succeeded" },
    select: { toolUses: { select: { tool: true, calls: true }, orderBy: { tool: "asc" } } },
    orderBy: { createdAt: "desc" },
    take: RECENT,
  });
  const patterns = new Set(
    runs.map(({ toolUses }) =>
      toolUses.map(({ tool, calls }) => (calls > 1 ? `${tool} ${calls} times` : tool)).join(", "),
    ),
  );
  const [pattern] = patterns;
  if (runs.length < ENOUGH || patterns.size > 1) return [];
  return [
    pattern
      ? {
          code: "same-calls",
          title: `Its last ${runs.length} answers all took the same calls`,
          reason: `Each called ${pattern}. A fixed workflow that makes those calls and then one model call would be cheaper, faster and more predictable.`,
        }
      : {
          code: "never-calls",
          title: `None of its last ${runs.length} answers called a tool`,
          reason:
            "If that is right, one model call with no tools would be cheaper. If not, the descriptions do not match what users ask.",
        },
  ];
}
