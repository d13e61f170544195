import type { Change, FieldChange } from "../../core/definitions/version";
import { sameJson } from "../../core/json/json";
import type { Snapshot } from "../../core/run/snapshot";

const PROMPT_CHANGED = "Reins's own prompt has changed.";

const FIELDS = { name: "agent", system: "system", promptVersion: "promptVersion" } as const;

/**
 * How two snapshots differ in what nobody wrote, such as after an upgrade. Beside `written` changes the prompt differs
 * for their sake too, so then only a new wording of Reins's own is told.
 */
export function unwrittenChanges(before: Snapshot, after: Snapshot, written: Change[], isDraft: boolean) {
  const promptNote = isDraft ? `${PROMPT_CHANGED} Publish to use it.` : PROMPT_CHANGED;
  const reworded = before.promptVersion !== after.promptVersion;
  if (written.length > 0 || sameJson(before, after)) return { changes: [], notes: reworded ? [promptNote] : [] };

  const fields = Object.entries(FIELDS)
    .map(([field, key]): FieldChange => ({ field, before: before[key], after: after[key] }))
    .filter((field) => field.before !== field.after);
  const renamed = before.agent !== after.agent;
  const notes = [
    ...(renamed ? [`The agent was renamed from ${before.agent} to ${after.agent}.`] : []),
    ...(reworded || (!renamed && before.system !== after.system) ? [promptNote] : []),
  ];
  if (notes.length === 0)
    notes.push("No setting differs. Something that it uses was replaced, or Reins prepares it differently now.");
  const change: Change = { kind: "agent", name: after.agent, change: "changed", fields };
  return { changes: fields.length > 0 ? [change] : [], notes };
}
