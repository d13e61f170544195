import { useState } from "react";
import { FromExample, SchemaEditor } from "../schema/schema-editor";
import { readSchemaText, schemaToText } from "../schema/schema-text";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/dialog";
import type { AgentEditProps } from "./agent-form";

export function OutputSchemaDialog({ form, edit, onClose }: AgentEditProps & { onClose(): void }) {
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
          Answer in plain text
        </Button>
      )}
    </>
  );
  return (
    <FormDialog
      wide
      title="The answer's fields"
      text="The final answer must be JSON that fits these. One that does not is sent back to the model to repair."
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
