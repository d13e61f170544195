import { defaultConfirmText } from "../../../core/run/approvals";
import type { ApprovalRequest, Started } from "../../../core/run/events";
import { bodyOf, type Call } from "../../../core/run/run-state";
import type { Snapshot } from "../../../core/run/snapshot";
import { openSchemaOf } from "../../../core/tools/tool-rules";
import type { Catalog } from "../../../store/definitions/catalog";
import { toolNamed } from "../../prompt/tools/offered-tools";
import { boundInputsFor } from "./bound-values";

/** The request shows the tool's current name. A published version may still use an older one. */
export function approvalRequestFor(
  catalog: Catalog,
  snapshot: Snapshot,
  started: Started,
  call: Call,
  { reason, text }: Pick<ApprovalRequest, "reason" | "text">,
): ApprovalRequest {
  const tool = toolNamed(snapshot, call.command.name);
  const name = catalog.withId("tool", tool?.id)?.name ?? call.command.name;
  const verdict = reason === "confirm" ? call.verdict : undefined;
  // What a rule leaves to the visitor needs no approver.
  const isRestricted = (tool?.approvers?.group || tool?.approvers?.notRequester) && verdict?.asks !== "visitor";
  return {
    reason,
    text: text.replace(defaultConfirmText(call.command.name), () => defaultConfirmText(name)),
    command: { name, body: bodyOf(call) },
    inputSchema: tool ? openSchemaOf(tool) : {},
    bound: tool?.bindings && boundInputsFor("approver", tool, started),
    verdict,
    approvers: isRestricted ? tool?.approvers : undefined,
  };
}
