import { RefreshCw } from "lucide-react";
import { useState } from "react";
import type { ActionOf } from "@/lib/core/definitions/actions";
import { Button } from "../../../ui/button";
import { Field, Input } from "../../../ui/field";
import { ConnectionPicker } from "../../connections/connection-picker";
import { McpDialog } from "../../imports/mcp-dialog";

type Mcp = ActionOf<"mcp">;

export function McpAction({ action, onChange }: { action: Mcp; onChange(action: Mcp): void }) {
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
