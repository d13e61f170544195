import { useState } from "react";
import type { Tool } from "@/lib/core/definitions/tool";
import { CALCULATOR } from "@/lib/core/tools/calculator";
import { api } from "../../data/api";
import { schemaToText } from "../../schema/schema-text";
import { FormDialog } from "../../ui/dialog";
import { ActionFields } from "../tools/actions/action-fields";
import { ACTION_KINDS } from "../tools/actions/action-kinds";
import { type ToolForm, toolOf } from "../tools/tool-form";
import { PurposeFields } from "./purpose-fields";
import type { DialogProps } from "./use-import";
import { useCreateTool } from "./use-import";

const NO_INPUTS = { type: "object", properties: {} };
const MESSAGE = {
  type: "object",
  properties: { message: { type: "string", description: "The request, with all that is needed to carry it out" } },
  required: ["message"],
};

const blank = (kind: "sql" | "code" | "agent", inputSchema: Tool["inputSchema"] = NO_INPUTS): Tool => ({
  description: "",
  tags: [],
  inputSchema,
  action: ACTION_KINDS[kind].blank,
});

const STARTERS = {
  sql: { title: "New SQL query", name: "", tool: blank("sql") },
  code: { title: "New code tool", name: "", tool: blank("code") },
  agent: { title: "An agent as a tool", name: "", tool: blank("agent", MESSAGE) },
  calculator: { title: "Add a calculator", name: "calculate", tool: CALCULATOR },
};

/** Asks only for the fields that this kind of tool needs to be saved. The others are set in the tool editor. */
export function StarterDialog({ starter, onClose }: DialogProps & { starter: keyof typeof STARTERS }) {
  const {
    title,
    tool: { inputSchema, ...tool },
    name: suggested,
  } = STARTERS[starter];
  const [{ name, ...form }, setState] = useState({ ...tool, name: suggested, schemaText: schemaToText(inputSchema) });
  const edit = (patch: Partial<ToolForm>) => setState((state) => ({ ...state, ...patch }));
  const create = useCreateTool(
    async () => (await api.tools.save({ ...toolOf(form), name: name.trim(), revision: 0 })).name,
  );
  return (
    <FormDialog
      wide={starter === "sql"}
      title={title}
      submit="Create tool"
      action={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <PurposeFields value={{ ...form, name }} onChange={edit} />
      {form.action.kind !== "code" && <ActionFields form={form} edit={edit} />}
    </FormDialog>
  );
}
