import { STATUS_CODES } from "node:http";
import type { Tool } from "../../../core/definitions/tool";
import { invalid } from "../../../core/errors";
import { DEFAULTS } from "../../../core/limits";
import type { Fault } from "../../../core/run/events";
import type { Snapshot } from "../../../core/run/snapshot";
import { TimedOut } from "../../../platform/net/deadline";
import type { ActionReply } from "../../tools/action";
import type { Execution } from "../../tools/execute";
import { shapeResult } from "../../tools/results/shape-result";

function replyOf(fault: Fault, { timeoutMs = DEFAULTS.toolTimeoutMs }: Tool): ActionReply {
  switch (fault.kind) {
    case "timeout":
      return { isError: true, text: `No answer came: ${new TimedOut(timeoutMs).message}` };
    case "status":
      return {
        isError: true,
        text: `HTTP ${fault.status} ${STATUS_CODES[fault.status] ?? ""}.\n${fault.body ?? ""}`.trim(),
      };
    case "empty":
      return { text: "" };
    case "value":
      return { text: fault.text };
  }
}

/** Simulates a fault in place of a tool's action. Trimming and unknown outcomes then work as they do for a real call. */
export const simulateFault = async (fault: Fault, tool: Tool): Promise<Execution> => ({
  result: await shapeResult(tool, replyOf(fault, tool)),
  unanswered: fault.kind === "timeout",
});

/** With a misspelt name, the real tool would be called. */
export function checkFaults(faults: Record<string, Fault>, { agent, tools }: Snapshot): void {
  const unknown = Object.keys(faults).find((name) => !tools.some((tool) => tool.name === name));
  if (unknown) throw invalid(`${agent} has no tool named "${unknown}" to rehearse.`);
}
