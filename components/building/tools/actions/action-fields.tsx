import type { ReactElement } from "react";
import type { Action } from "@/lib/core/definitions/actions";
import { useAgents } from "../../../data/lists";
import { Field, TextArea } from "../../../ui/field";
import { Picker } from "../../../ui/picker";
import type { ToolEditProps } from "../tool-form";
import { CodeAction } from "./code-action";
import { HttpAction } from "./http-action";
import { McpAction } from "./mcp-action";
import { SqlAction } from "./sql-action";
import { TableAction } from "./table-action";

export function ActionFields({ form, edit }: ToolEditProps): ReactElement {
  const { action } = form;
  const onChange = (changed: Action) => edit({ action: changed });
  const agents = useAgents().data ?? [];
  switch (action.kind) {
    case "http":
      return <HttpAction action={action} onChange={onChange} />;
    case "fixed":
      return (
        <Field
          label="Reply"
          hint="Text or JSON, returned whatever the input. Good for designing an agent before its API exists."
        >
          <TextArea
            rows={3}
            className="font-mono text-xs"
            value={action.reply}
            onChange={(reply) => onChange({ ...action, reply })}
          />
        </Field>
      );
    case "agent":
      return (
        <Field
          label="Agent"
          hint="That agent gets the input as its message, and its answer is the tool's result. Its approval requests appear in the calling run."
        >
          <Picker
            value={action.agent}
            options={agents}
            placeholder="Choose an agent"
            onChange={(agent) => onChange({ ...action, agent })}
          />
        </Field>
      );
    case "sql":
      return <SqlAction action={action} form={form} edit={edit} />;
    case "table":
      return <TableAction action={action} form={form} edit={edit} />;
    case "code":
      return <CodeAction action={action} form={form} edit={edit} />;
    case "mcp":
      return <McpAction action={action} onChange={onChange} />;
  }
}
