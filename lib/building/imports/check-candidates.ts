import { toolSchema } from "../../core/definitions/tool";
import { problemWithAction } from "../../core/tools/action-problems";
import { describeChecked } from "../../engine/prompt/tools/describe";
import type { ImportContents, ToolCandidate } from "./candidate";
import type { Progress } from "./progress";

async function problemWith({ name, tool }: ToolCandidate): Promise<string | undefined> {
  const [issue] = toolSchema.safeParse({ ...tool, action: { ...tool.action, connection: "any" } }).error?.issues ?? [];
  if (issue) return `Its ${issue.path.join(".")} is not valid: ${issue.message}.`;
  const described = await describeChecked({ name, description: tool.description, schema: tool.inputSchema });
  return "problem" in described ? `Its inputs are not valid: ${described.problem}.` : problemWithAction(tool);
}

/** Holds offers to the same checks as a tool that is saved by hand, and moves those that fail to `skipped`. */
export async function checkCandidates({
  reading,
  progress,
}: {
  reading: ImportContents;
  progress?: Progress;
}): Promise<ImportContents> {
  const checked: ImportContents = { title: reading.title, offers: [], skipped: [...reading.skipped] };
  for (const [i, offer] of reading.offers.entries()) {
    const reason = await problemWith(offer);
    if (reason) checked.skipped.push({ operation: offer.operation, reason });
    else checked.offers.push(offer);
    progress?.set([i + 1, reading.offers.length]);
  }
  return checked;
}
