import { useState } from "react";
import type { JsonObject } from "@/lib/core/json/json";
import { FromExample, SchemaEditor } from "../../schema/schema-editor";
import { readSchemaText, schemaToText } from "../../schema/schema-text";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";

type Holder = { outputSchema?: JsonObject };

type Props = { text: string; form: Holder; edit(patch: Holder): void; onClose(): void };

export function OutputSchemaDialog({ text: purpose, form, edit, onClose }: Props) {
  const [text, setText] = useState(schemaToText(form.outputSchema ?? { type: "object", properties: {} }));
  const { schema } = readSchemaText(text);
  function apply(outputSchema: typeof schema) {
    edit({ outputSchema });
    onClose();
  }
  const aside = (
    <>
      <FromExample onChange={setText} />
      {form.outputSchema && (
        <Button small look="quiet" onClick={() => apply(undefined)}>
          Allow any text
        </Button>
      )}
    </>
  );
  return (
    <FormDialog
      wide
      title="Output schema of the answer"
      text={purpose}
      submit="Use these fields"
      disabled={!schema}
      aside={aside}
      onSubmit={() => apply(schema)}
      onClose={onClose}
    >
      <SchemaEditor label="Output schema" text={text} onChange={setText} />
    </FormDialog>
  );
}
