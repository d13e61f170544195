// The rules for when a run stops and asks a person about a call.

import type { NamedTool } from "../definitions/tool";
import { effectOf } from "../tools/tool-rules";
import type { ApprovalRequest, Started } from "./events";
import type { Call } from "./run-state";

export const defaultConfirmText = (name: string): string => `Run ${name} with these inputs?`;

/**
 * Decides whether a tool needs confirmation, and returns the confirmation text if it does. A tool that may change
 * something asks, unless its builder turned that off. The text is stored in the call's `question` when a reply is read.
 */
export function confirmTextOf(tool: NamedTool): string | undefined {
  if (tool.confirm === false) return undefined;
  return tool.confirm ?? (effectOf(tool) === "read" ? undefined : defaultConfirmText(tool.name));
}

const WHY_EVERY_CHANGE_ASKS = {
  fork: "This is a fork, and its origin may have done so already.",
  "by-hand": "You are playing the model, but the call is real.",
};

/** In a fork, or when a person plays the model, every change needs confirmation, whatever its tool says. */
function confirmTextInRun({ asksBeforeChanges }: Started, { effect, command, question }: Call): string | undefined {
  if (!asksBeforeChanges || effect === "read") return question;
  return `${question ?? `Run ${command.name}?`} ${WHY_EVERY_CHANGE_ASKS[asksBeforeChanges]}`;
}

/**
 * The approval request that a call needs before the run can go on, if any: a confirmation for a new call, or a decision
 * about a change that was interrupted. A change that gets no answer is caught earlier, by the step that made the call.
 */
export function approvalNeededFor(started: Started, call: Call): Pick<ApprovalRequest, "reason" | "text"> | undefined {
  if (call.phase === "started" && call.effect === "change")
    return { reason: "outcome-unknown", text: "Reins stopped while this call was under way." };
  const text = call.phase === "requested" && confirmTextInRun(started, call);
  return text ? { reason: "confirm", text } : undefined;
}

/**
 * The title of an approval request. For an unknown outcome `text` is not used, because it is an error message that may
 * quote the call's inputs.
 */
export const titleOf = ({ reason, text, command }: Pick<ApprovalRequest, "reason" | "text" | "command">): string =>
  reason === "outcome-unknown" ? `Did ${command.name} go through?` : text;

export const pathToApproval = (run: string, seq: number): string =>
  `/approvals?${new URLSearchParams({ run, seq: String(seq) })}`;
