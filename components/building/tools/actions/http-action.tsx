import type { ActionOf } from "@/lib/core/definitions/actions";
import { FORM_TYPE, MULTIPART_TYPE, usuallyHasBody } from "@/lib/core/tools/http";
import { Field, Input, Select, TextArea, useTypedText } from "../../../ui/forms/field";
import { Disclosure } from "../../../ui/layout";
import { ConnectionPicker } from "../../connections/connection-picker";
import { METHOD_OPTIONS } from "./action-kinds";

type Http = ActionOf<"http">;

const BODY_TYPES: Record<string, string> = {
  "": "JSON",
  [FORM_TYPE]: "Form",
  [MULTIPART_TYPE]: "Multipart form",
  "text/plain": "Text",
  none: "None",
};

function parseHeaders(text: string): Http["headers"] {
  const lines = text.split("\n").filter((line) => line.trim());
  const pairs = lines.map((line) => line.split(/:(.*)/)).map(([name = "", value = ""]) => [name.trim(), value.trim()]);
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

const showHeaders = (headers: Http["headers"] = {}) =>
  Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");

export function HttpAction({ action, onChange }: { action: Http; onChange(action: Http): void }) {
  const [headers, setHeaders] = useTypedText(showHeaders(action.headers), parseHeaders, showHeaders);
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-[14rem_7rem_1fr]">
        <Field label="Connection">
          <ConnectionPicker value={action.connection} onChange={(connection) => onChange({ ...action, connection })} />
        </Field>
        <Field label="Method">
          <Select
            value={action.method}
            options={METHOD_OPTIONS}
            onChange={(method) => onChange({ ...action, method })}
          />
        </Field>
        <Field label="Path" hint="Each {name} is filled from the input of that name.">
          <Input
            dir="ltr"
            className="font-mono text-xs"
            placeholder="/orders/{order_no}"
            value={action.path}
            onChange={(path) => onChange({ ...action, path })}
          />
        </Field>
      </div>
      {(action.bodyType || usuallyHasBody(action.method)) && (
        <Field label="Body format" className="w-56">
          <Select
            value={action.bodyType}
            options={{ ...(action.bodyType && { [action.bodyType]: action.bodyType }), ...BODY_TYPES }}
            onChange={(type) => onChange({ ...action, bodyType: type || undefined })}
          />
        </Field>
      )}
      <Disclosure label="Fixed headers" open={Boolean(action.headers)}>
        <Field label="Headers" hint="One on each line. Secrets belong in the connection.">
          <TextArea
            className="font-mono text-xs"
            placeholder="Api-Version: 2"
            value={headers}
            onChange={(text) => {
              setHeaders(text);
              onChange({ ...action, headers: parseHeaders(text) });
            }}
          />
        </Field>
      </Disclosure>
    </>
  );
}
