import type { ApprovalRequest } from "../../../core/run/events";
import { bodyOf, type Call } from "../../../core/run/run-state";
import type { Snapshot } from "../../../core/run/snapshot";
import { defaultConfirmText, openSchemaOf } from "../../../core/tools/tool-rules";
import type { Catalog } from "../../../store/definitions/catalog";
import { toolNamed } from "../../prompt/tools/offered-tools";

/** What a person is asked about a call. They know the tool by its present name, which a published version may predate. */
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
