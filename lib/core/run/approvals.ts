// The rules for when a run stops and asks a person about a call.

import type { Approvers } from "../definitions/approval-rule";
import type { NamedTool } from "../definitions/tool";
import { effectOf, hasRule } from "../tools/tool-rules";
import type { ApprovalRequest, Started } from "./events";
import type { Call } from "./run-state";

export const defaultConfirmText = (name: string): string => `Run ${name} with these inputs?`;

/**
 * Decides whether a tool needs confirmation, and returns the confirmation text if it does. A tool that may change
 * something asks, unless its builder turned that off. A tool with a rule may ask, whatever else it says. The text is
 * stored in the call's `question` when a reply is read.
 */
export function confirmTextOf(tool: NamedTool): string | undefined {
  if (hasRule(tool)) return tool.confirm || defaultConfirmText(tool.name);
  if (tool.confirm === false) return undefined;
  return tool.confirm ?? (effectOf(tool) === "read" ? undefined : defaultConfirmText(tool.name));
}

const WHY_EVERY_CHANGE_ASKS = {
  fork: "This is a fork, and its origin may have done so already.",
  "by-hand": "You are playing the model, but the call is real.",
};

/** In a fork, or when a person plays the model, every change needs confirmation, whatever its tool says. */
function confirmTextInRun({ asksBeforeChanges }: Started, call: Call): string | undefined {
  const { effect, command, verdict } = call;
  const question = verdict?.asks === "nobody" ? undefined : call.question;
  if (!asksBeforeChanges || effect === "read") return question;
  return `${question ?? `Run ${command.name}?`} ${WHY_EVERY_CHANGE_ASKS[asksBeforeChanges]}`;
}

/** A call is judged when it is new, and again after an edit. */
export const needsVerdict = ({ hasRule, verdict }: Call): boolean => Boolean(hasRule) && !verdict;

/** The call was approved as one that a visitor may confirm, but with an edit that only staff may approve. */
const wasEditedPastRule = ({ phase, asked, verdict }: Call): boolean =>
  phase === "decided" && !asked?.inner && asked?.verdict?.asks === "visitor" && verdict?.asks === "staff";

/**
 * The approval request that a call needs before the run can go on, if any: a confirmation for a new call, or a decision
 * about a change that was interrupted. A change that gets no answer is caught earlier, by the step that made the call.
 */
export function approvalNeededFor(started: Started, call: Call): Pick<ApprovalRequest, "reason" | "text"> | undefined {
  if (call.phase === "started" && call.effect === "change")
    return { reason: "outcome-unknown", text: "Reins stopped while this call was under way." };
  const text = (call.phase === "requested" || wasEditedPastRule(call)) && confirmTextInRun(started, call);
  return text ? { reason: "confirm", text } : undefined;
}

/**
 * The title of an approval request. For an unknown outcome `text` is not used, because it is an error message that may
 * quote the call's inputs.
 */
export const titleOf = ({ reason, text, command }: Pick<ApprovalRequest, "reason" | "text" | "command">): string =>
  reason === "outcome-unknown" ? `Did ${command.name} go through?` : text;

/** Who may approve, as in "someone in Finance". */
export function approversInWords({ group, notRequester }: Approvers): string {
  const others = notRequester ? " other than the requester" : "";
  return group ? `someone in ${group}${others}` : `someone${others}`;
}

export const pathToApproval = (run: string, seq: number): string =>
  `/approvals?${new URLSearchParams({ run, seq: String(seq) })}`;
