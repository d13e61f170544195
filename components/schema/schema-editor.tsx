import { ClipboardPaste } from "lucide-react";
import { useMemo, useState } from "react";
import { isObject, tryParseJson } from "@/lib/core/json/json";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/dialog";
import { Field, TextArea } from "../ui/forms/field";
import { CodeEditor } from "../ui/monaco/code-editor";
import { Callout } from "../ui/states";
import { Code } from "../ui/text/code";
import { FieldList, type FieldMove } from "./field-list";
import { inferSchema } from "./infer-schema";
import { readSchemaText, schemaToText } from "./schema-text";

type Props = { text: string; onChange(text: string, move?: FieldMove): void };

/** Edits one schema both as a list of fields and as JSON. The text is the source of truth, so nothing typed is lost. */
export function SchemaEditor({ label, text, reserved, onChange }: Props & { label: string; reserved?: string[] }) {
  const { schema, problem } = useMemo(() => readSchemaText(text), [text]);
  return (
    <div className="@container">
      <div className="grid gap-4 @2xl:grid-cols-2">
        {schema ? (
          <FieldList
            schema={schema}
            reserved={reserved}
            onChange={(changed, move) => onChange(schemaToText(changed), move)}
          />
        ) : (
          <Callout className="self-start">{problem} The fields come back once it is fixed.</Callout>
        )}
        <CodeEditor
          label={label}
          kind="schema"
          value={text}
          onChange={(typed) => onChange(typed)}
          className="max-h-[75vh] min-h-72 @max-2xl:order-first"
        />
      </div>
    </div>
  );
}

export function FromExample({ onChange }: Pick<Props, "onChange">) {
  const [example, setExample] = useState<string>();
  const value = tryParseJson(example ?? "");
  const proposed = isObject(value) ? schemaToText(inferSchema(value)) : undefined;
  return (
    <>
      <Button small look="quiet" icon={ClipboardPaste} onClick={() => setExample("")}>
        From an example
      </Button>
      {example !== undefined && (
        <FormDialog
          wide
          title="Propose fields from an example"
          text="Paste an example of the JSON that your API takes. The proposal replaces the current fields."
          submit="Use these fields"
          disabled={!proposed}
          onSubmit={() => {
            if (proposed) onChange(proposed);
            setExample(undefined);
          }}
          onClose={() => setExample(undefined)}
        >
          <div className="grid gap-4 sm:grid-cols-2">
            <Field label="Example">
              <TextArea
                rows={12}
                className="font-mono text-xs"
                placeholder={'{ "order_no": "SP-1024", "amount": 30 }'}
                value={example}
                onChange={setExample}
              />
            </Field>
            <div className="sm:pt-5">
              {proposed ? (
                <Code text={proposed} />
              ) : (
                <Callout tone="info">
                  {example.trim() ? "That is not yet a JSON object." : "The proposal appears here."}
                </Callout>
              )}
            </div>
          </div>
        </FormDialog>
      )}
    </>
  );
}
