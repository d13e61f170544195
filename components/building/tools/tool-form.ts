import type { Tool } from "@/lib/core/definitions/tool";
import { unlistedBindings } from "@/lib/core/tools/bound-inputs";
import type { StoredTool } from "../../data/api";
import type { Revision } from "../../data/use-draft";
import { schemaOfText, schemaToText } from "../../schema/schema-text";

/** A tool as it is edited: its schema is text, which need not be valid yet. */
export type ToolForm = Omit<Tool, "inputSchema"> & { schemaText: string };

export type ToolEditProps = { form: ToolForm; edit(patch: Partial<ToolForm>): void };

export const revisionOf = ({
  id,
  name,
  revision,
  updatedAt,
  inputSchema,
  ...tool
}: StoredTool): Revision<ToolForm> => ({
  form: { ...tool, schemaText: schemaToText(inputSchema) },
  revision,
  updatedAt,
});

/** Throws while the schema is not JSON. */
export const toolOf = ({ schemaText, ...tool }: ToolForm): Tool => ({ ...tool, inputSchema: schemaOfText(schemaText) });

/**
 * Also throws if this draft removed an input that still has a binding. The server cannot detect that if the input was
 * never saved.
 */
export function toolToSave(form: ToolForm, stored: Tool): Tool {
  const tool = toolOf(form);
  const accepted = new Map(unlistedBindings(stored));
  const [input] = unlistedBindings(tool).find(([input]) => !accepted.has(input)) ?? [];
  if (input !== undefined) throw new Error(`Under Inputs, say whether ${input} was renamed or removed.`);
  return tool;
}
