import { Upload } from "lucide-react";
import { useState } from "react";
import type { ActionOf, Column } from "@/lib/core/definitions/actions";
import { sameJson } from "@/lib/core/json/json";
import { DEFAULT_ROWS } from "@/lib/core/limits";
import { tableSchemaOf, withNewColumns } from "@/lib/core/tools/table";
import { propertiesOf } from "@/lib/core/tools/tool-rules";
import { api } from "../../../data/api";
import { useAction } from "../../../data/use-action";
import { readSchemaText, schemaToText } from "../../../schema/schema-text";
import { Button } from "../../../ui/button";
import { FormDialog } from "../../../ui/dialog";
import { Field, NumberInput } from "../../../ui/forms/field";
import { Callout } from "../../../ui/states";
import { TableUpload, useTableUpload } from "../../imports/table-upload";
import type { ToolEditProps } from "../tool-form";

type Props = ToolEditProps & { action: ActionOf<"table"> };

/** The input schema for a new file, and the current inputs that have no column in that file. */
function inputsFor(columns: Column[], { action, form }: Omit<Props, "edit">) {
  const { schema } = readSchemaText(form.schemaText);
  if (!action.table) return { schemaText: schemaToText(tableSchemaOf(columns)), lost: [] };
  // A schema that is not valid JSON yet is left unchanged.
  if (!schema || sameJson(columns, action.columns)) return { schemaText: form.schemaText, lost: [] };
  const available = propertiesOf(tableSchemaOf(columns));
  return {
    schemaText: schemaToText(withNewColumns(schema, action.columns, columns, Object.keys(form.bindings ?? {}))),
    lost: Object.keys(propertiesOf(schema)).filter((input) => !Object.hasOwn(available, input)),
  };
}

function ReplaceDialog({ action, form, edit, onClose }: Props & { onClose(): void }) {
  const upload = useTableUpload();
  const { ready, preview } = upload;
  const columns = preview.data?.table?.columns;
  const lost = columns ? inputsFor(columns, { action, form }).lost : [];
  const save = useAction(api.tables.save, {
    inPlace: true,
    onDone(saved) {
      const { schemaText } = inputsFor(saved.action.columns, { action, form });
      edit({ action: { ...action, ...saved.action }, schemaText });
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
      <Callout tone="waiting">
        {lost.length > 0 &&
          `This file has no column for these inputs: ${lost.join(", ")}. The others stay as you wrote them.`}
      </Callout>
    </FormDialog>
  );
}

export function TableAction({ action, form, edit }: Props) {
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
      <Field label="Row limit" className="w-32">
        <NumberInput
          placeholder={String(DEFAULT_ROWS.table)}
          value={action.maxRows}
          onChange={(maxRows) => edit({ action: { ...action, maxRows } })}
        />
      </Field>
      {replacing && <ReplaceDialog action={action} form={form} edit={edit} onClose={() => setReplacing(false)} />}
    </>
  );
}
