import { Upload } from "lucide-react";
import { useState } from "react";
import type { ActionOf } from "@/lib/core/definitions/actions";
import { sameJson } from "@/lib/core/json";
import { DEFAULT_ROWS } from "@/lib/core/source-limits";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { TableUpload, useTableUpload } from "../../imports/table-upload";
import { schemaToText } from "../../schema/schema-text";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Field, NumberInput } from "../../ui/field";
import { Notice } from "../../ui/states";
import type { ToolEditProps } from "../tool-form";

type Props = Pick<ToolEditProps, "edit"> & { action: ActionOf<"table"> };

function ReplaceDialog({ action, edit, onClose }: Props & { onClose(): void }) {
  const upload = useTableUpload();
  const { ready, preview } = upload;
  const sameColumns = sameJson(preview.data?.table?.columns, action.columns);
  const save = useAction(api.tables.save, {
    inPlace: true,
    onDone(saved) {
      edit({
        action: { ...action, ...saved.action },
        ...(!sameColumns && { schemaText: schemaToText(saved.inputSchema) }),
      });
      onClose();
    },
  });
  return (
    <FormDialog
      wide
      title="Upload a file"
      submit="Use this file"
      disabled={!ready}
      action={save}
      onSubmit={() => ready && save.mutate(ready)}
      onClose={onClose}
    >
      <TableUpload {...upload} />
      <Notice tone="waiting">
        {ready && !sameColumns && "Its columns are new, so the tool's inputs will be made anew from them."}
      </Notice>
    </FormDialog>
  );
}

export function TableAction({ action, edit }: Props) {
  const [replacing, setReplacing] = useState(false);
  return (
    <>
      <div className="flex flex-wrap items-center gap-3">
        {action.table && (
          <p>
            <bdi className="font-medium">{action.file}</bdi>{" "}
            <span className="text-muted">
              {action.rows.toLocaleString()} rows, {action.columns.length} columns
            </span>
          </p>
        )}
        <Button icon={Upload} onClick={() => setReplacing(true)}>
          {action.table ? "Replace the file" : "Upload a file"}
        </Button>
      </div>
      <Field label="Most rows" className="w-32">
        <NumberInput
          placeholder={String(DEFAULT_ROWS.table)}
          value={action.maxRows}
          onChange={(maxRows) => edit({ action: { ...action, maxRows } })}
        />
      </Field>
      {replacing && <ReplaceDialog action={action} edit={edit} onClose={() => setReplacing(false)} />}
    </>
  );
}
