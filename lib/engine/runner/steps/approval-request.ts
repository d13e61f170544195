import { defaultConfirmText } from "../../../core/run/approvals";
import type { ApprovalRequest } from "../../../core/run/events";
import { bodyOf, type Call } from "../../../core/run/run-state";
import type { Snapshot } from "../../../core/run/snapshot";
import { openSchemaOf } from "../../../core/tools/tool-rules";
import type { Catalog } from "../../../store/definitions/catalog";
import { toolNamed } from "../../prompt/tools/offered-tools";

/** The request shows the tool's current name. A published version may still use an older one. */
export function approvalRequestFor(
  catalog: Catalog,
  snapshot: Snapshot,
  call: Call,
  reason: ApprovalRequest["reason"],
  text: string,
): ApprovalRequest {
  const tool = toolNamed(snapshot, call.command.name);
  const name = catalog.withId("tool", tool?.id)?.name ?? call.command.name;
  return {
    reason,
    text: text.replace(defaultConfirmText(call.command.name), () => defaultConfirmText(name)),
    command: { name, body: bodyOf(call) },
    inputSchema: tool ? openSchemaOf(tool) : {},
  };
}
