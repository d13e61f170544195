import { problemWithAction } from "../core/action-problems";
import { toolSchema } from "../core/definitions/tool";
import { describeChecked } from "../prompt/describe";
import type { Offer, Reading } from "./offer";
import type { Progress } from "./progress";

async function problemWith({ name, tool }: Offer): Promise<string | undefined> {
  const [issue] = toolSchema.safeParse({ ...tool, action: { ...tool.action, connection: "any" } }).error?.issues ?? [];
  if (issue) return `Its ${issue.path.join(".")} is not valid: ${issue.message}.`;
  const described = await describeChecked({ name, description: tool.description, schema: tool.inputSchema });
  return "problem" in described ? `Its inputs are not valid: ${described.problem}.` : problemWithAction(tool);
}

/** Holds offers to the same checks as a tool that is saved by hand, and moves those that fail to `skipped`. */
export async function checkOffers({ reading, progress }: { reading: Reading; progress?: Progress }): Promise<Reading> {
  const checked: Reading = { title: reading.title, offers: [], skipped: [...reading.skipped] };
  for (const [i, offer] of reading.offers.entries()) {
    const reason = await problemWith(offer);
    if (reason) checked.skipped.push({ operation: offer.operation, reason });
    else checked.offers.push(offer);
    progress?.set([i + 1, reading.offers.length]);
  }
  return checked;
}
