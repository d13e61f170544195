import { useState } from "react";
import type { Binding } from "@/lib/core/definitions/tool";
import { asText, type JsonObject } from "@/lib/core/json/json";
import { flatten, typeOf } from "@/lib/core/json/schema-node";
import { isLikelySecret } from "@/lib/core/tools/likely-secrets";
import { placementOf, propertiesOf } from "@/lib/core/tools/tool-rules";
import { readSchemaText } from "../../../schema/schema-text";
import { JsonControl } from "../../../schema/value-controls";
import { Checkbox, Field, Input, Select } from "../../../ui/forms/field";
import { NewSecretDialog, SecretPicker } from "../../connections/secret-picker";
import { withBinding } from "../input-edits";
import type { ToolEditProps } from "../tool-form";

const SOURCES = {
  model: "The model",
  value: "A fixed value",
  secret: "A secret",
  user: "The user",
  context: "The caller's context",
  token: "The caller's token",
};
const ATTRIBUTE = "attributes.";
const USER_FIELDS = { id: "ID", email: "Email", name: "Name", [ATTRIBUTE]: "An attribute" };
const PLACES = {
  path: "Path",
  query: "Query",
  header: "Header",
  cookie: "Cookie",
  body: "Body",
  "whole-body": "Whole body",
};

type Source = keyof typeof SOURCES;

const sourceOf = (binding?: Binding): Source =>
  (Object.keys(SOURCES) as Source[]).find((source) => binding && source in binding) ?? "model";

const blank = (source: Source, input: string): Binding | undefined =>
  ({
    model: undefined,
    value: { value: "" },
    secret: { secret: "" },
    user: { user: /mail/i.test(input) ? "email" : "id" },
    context: { context: input },
    token: { token: input },
  })[source];

function UserField({ input, field, onChange }: { input: string; field: string; onChange(field: string): void }) {
  const isAttribute = field.startsWith(ATTRIBUTE);
  return (
    <div className="grid auto-cols-fr grid-flow-col gap-2">
      <Field label="User's field">
        <Select<string>
          value={isAttribute ? ATTRIBUTE : field}
          options={USER_FIELDS}
          onChange={(chosen) => onChange(chosen === ATTRIBUTE ? ATTRIBUTE + input : chosen)}
        />
      </Field>
      {isAttribute && (
        <Field label="Attribute">
          <Input value={field.slice(ATTRIBUTE.length)} onChange={(name) => onChange(ATTRIBUTE + name)} />
        </Field>
      )}
    </div>
  );
}

function BindingFields({
  input,
  binding,
  schema,
  looksSecret,
  onChange,
}: {
  input: string;
  binding: Exclude<Binding, { secret: string }>;
  schema: JsonObject;
  looksSecret(value: string): boolean;
  onChange(binding: Binding): void;
}) {
  if ("user" in binding)
    return <UserField input={input} field={binding.user} onChange={(user) => onChange({ user })} />;
  if ("context" in binding) {
    return (
      <Field label="Key in the run's context">
        <Input value={binding.context} onChange={(context) => onChange({ context })} />
      </Field>
    );
  }
  if ("token" in binding) {
    return (
      <div className="grid grid-cols-2 gap-2">
        <Field label="Key in the run's tokens">
          <Input value={binding.token} onChange={(token) => onChange({ ...binding, token })} />
        </Field>
        <Field label="Prefix">
          <Input
            placeholder="Bearer "
            value={binding.prefix}
            onChange={(prefix) => onChange({ ...binding, prefix: prefix || undefined })}
          />
        </Field>
      </div>
    );
  }
  const { value, notSecret } = binding;
  return (
    <>
      <Field label="Value">
        {typeOf(schema) === "string" ? (
          <Input value={String(value)} onChange={(text) => onChange({ ...binding, value: text })} />
        ) : (
          <JsonControl
            value={value === "" ? undefined : value}
            onChange={(typed = "") => onChange({ ...binding, value: typed })}
          />
        )}
      </Field>
      {(notSecret || looksSecret(asText(value))) && (
        <Checkbox
          className="text-xs"
          value={notSecret}
          onChange={(ticked) => onChange({ value, notSecret: ticked || undefined })}
        >
          Not a secret, though it looks like one
        </Checkbox>
      )}
    </>
  );
}

/** For each input: who supplies it, and for an API call, where it is sent. */
export function InputTable({ form, edit }: ToolEditProps) {
  const { action, bindings = {} } = form;
  const [adding, setAdding] = useState<{ name: string; value?: string }>();
  const { schema = {} } = readSchemaText(form.schemaText);
  const inputs = Object.keys({ ...propertiesOf(schema), ...bindings });
  if (inputs.length === 0 || (action.kind === "fixed" && !form.bindings)) return null;

  const connection = action.kind === "http" ? action.connection : "";
  const sources = Object.entries(SOURCES) as [Source, string][];
  const bind = (input: string, binding: Binding | undefined) => edit(withBinding(form, input, binding));
  function choose(input: string, source: Source, earlier?: Binding) {
    const typed = earlier && "value" in earlier ? asText(earlier.value) : "";
    // A typed value becomes the secret's value. The binding changes only after the secret is stored.
    if (source === "secret" && typed) setAdding({ name: input, value: typed });
    else bind(input, blank(source, input));
  }
  return (
    <table className="w-full max-w-2xl table-fixed">
      <thead className="text-xs text-muted">
        <tr className="*:pb-1 *:text-start *:font-normal">
          <th>Input</th>
          {action.kind === "http" && <th className="w-28">Sent in</th>}
          <th className="w-1/2">Supplied by</th>
        </tr>
      </thead>
      <tbody>
        {inputs.map((input) => {
          const binding = Object.hasOwn(bindings, input) ? bindings[input] : undefined;
          return (
            <tr key={input} className="border-t align-top *:py-1.5">
              <td className="truncate pt-3.5! font-mono text-xs">{input}</td>
              {action.kind === "http" && (
                <td className="pe-2">
                  <Select
                    aria-label={`Where ${input} is sent`}
                    value={placementOf(action, input).in}
                    options={PLACES}
                    onChange={(place) =>
                      edit({
                        action: {
                          ...action,
                          inputs: { ...action.inputs, [input]: { ...placementOf(action, input), in: place } },
                        },
                      })
                    }
                  />
                </td>
              )}
              <td className="space-y-2">
                <Select
                  aria-label={`Who supplies ${input}`}
                  value={sourceOf(binding)}
                  options={sources.filter(
                    ([source]) => source !== "secret" || connection || source === sourceOf(binding),
                  )}
                  onChange={(source) => choose(input, source, binding)}
                />
                {binding && "secret" in binding && (
                  <SecretPicker
                    connection={connection}
                    value={binding.secret}
                    onChange={(secret) => bind(input, { secret })}
                    onAdd={() => setAdding({ name: input })}
                  />
                )}
                {binding && !("secret" in binding) && (
                  <BindingFields
                    input={input}
                    binding={binding}
                    schema={flatten(propertiesOf(schema)[input], schema)}
                    looksSecret={(value) =>
                      isLikelySecret({
                        name: input,
                        ...(action.kind === "http" ? placementOf(action, input) : { in: "body" }),
                        value,
                      })
                    }
                    onChange={(changed) => bind(input, changed)}
                  />
                )}
                {adding?.name === input && (
                  <NewSecretDialog
                    {...adding}
                    connection={connection}
                    onAdded={(secret) => bind(input, { secret })}
                    onClose={() => setAdding(undefined)}
                  />
                )}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
