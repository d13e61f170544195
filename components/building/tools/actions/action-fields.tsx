import { RefreshCw } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Action, ActionOf } from "@/lib/core/definitions/actions";
import { useAgents } from "../../../data/lists";
import { Button } from "../../../ui/button";
import { Field, Input, TextArea } from "../../../ui/forms/field";
import { Picker } from "../../../ui/forms/picker";
import { ConnectionPicker } from "../../connections/connection-picker";
import { McpDialog } from "../../imports/mcp-dialog";
import type { ToolEditProps } from "../tool-form";
import { CodeAction } from "./code-action";
import { HttpAction } from "./http-action";
import { SqlAction } from "./sql-action";
import { TableAction } from "./table-action";

type Mcp = ActionOf<"mcp">;

function McpAction({ action, onChange }: { action: Mcp; onChange(action: Mcp): void }) {
  const [refreshing, setRefreshing] = useState(false);
  return (
    <div className="grid max-w-2xl items-end gap-3 sm:grid-cols-[14rem_1fr_auto]">
      <Field label="Connection">
        <ConnectionPicker
          kind="mcp"
          value={action.connection}
          onChange={(connection) => onChange({ ...action, connection })}
        />
      </Field>
      <Field label="Tool name on the server">
        <Input value={action.tool} onChange={(tool) => onChange({ ...action, tool })} />
      </Field>
      <Button icon={RefreshCw} disabled={!action.connection} onClick={() => setRefreshing(true)}>
        Check for changes
      </Button>
      {refreshing && <McpDialog connection={action.connection} onClose={() => setRefreshing(false)} />}
    </div>
  );
}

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
