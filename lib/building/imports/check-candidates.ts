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

/** Validates candidates like tools that are saved by hand, and moves the invalid ones to `skipped`. */
export async function checkCandidates({
  contents,
  progress,
}: {
  contents: ImportContents;
  progress?: Progress;
}): Promise<ImportContents> {
  const checked: ImportContents = { title: contents.title, candidates: [], skipped: [...contents.skipped] };
  for (const [i, candidate] of contents.candidates.entries()) {
    const reason = await problemWith(candidate);
    if (reason) checked.skipped.push({ operation: candidate.operation, reason });
    else checked.candidates.push(candidate);
    progress?.set([i + 1, contents.candidates.length]);
  }
  return checked;
}
