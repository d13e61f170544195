import type { Tool } from "@/lib/core/definitions/tool";
import type { StoredTool } from "../data/api";
import type { Revision } from "../data/use-draft";
import { schemaOfText, schemaToText } from "../schema/schema-text";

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
