import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, queries } from "../../data/api";
import { FormDialog } from "../../ui/dialog";
import { Field } from "../../ui/forms/field";
import { Loaded } from "../../ui/states";
import { ConnectionPicker } from "../connections/connection-picker";
import { importLabel, OperationList, useChosen } from "./operation-list";
import { type DialogProps, useImport } from "./use-import";

export function McpDialog({ connection: given = "", onClose }: DialogProps & { connection?: string }) {
  const [connection, setConnection] = useState(given);
  // Never refetched in the background: the import must match what the user reviewed.
  const preview = useQuery(
    queries.imports.previewMcp.queryOptions({
      input: { connection },
      enabled: connection !== "",
      gcTime: 0,
      staleTime: Infinity,
      retry: false,
    }),
  );
  const chosen = useChosen(preview.data?.operations);
  const run = useImport(
    () =>
      api.imports.mcp({ connection, operations: chosen.names, digest: preview.data?.digest }).catch(async (error) => {
        await preview.refetch();
        throw error;
      }),
    given ? undefined : connection,
    onClose,
  );
  return (
    <FormDialog
      wide
      title="Import from an MCP server"
      text="Agents use the tools as they are when you import them. Later changes on the server apply only after you review them."
      submit={importLabel(chosen)}
      disabled={chosen.names.length === 0}
      action={run}
      onSubmit={run.mutate}
      onClose={onClose}
    >
      <Field label="Connection" className="max-w-xs">
        <ConnectionPicker kind="mcp" value={connection} onChange={setConnection} />
      </Field>
      {connection && <Loaded query={preview}>{(data) => <OperationList preview={data} chosen={chosen} />}</Loaded>}
    </FormDialog>
  );
}
