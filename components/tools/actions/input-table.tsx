import type { Binding } from "@/lib/core/definitions/tool";
import type { JsonObject } from "@/lib/core/json";
import { flatten, typeOf } from "@/lib/core/schema-node";
import { placementOf, propertiesOf } from "@/lib/core/tool-rules";
import { readSchemaText } from "../../schema/schema-text";
import { JsonControl } from "../../schema/value-controls";
import { Field, Input, Select } from "../../ui/field";
import type { ToolEditProps } from "../tool-form";

const SOURCES = {
  model: "The model",
  value: "A fixed value",
  context: "The caller's context",
  token: "The caller's token",
};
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
  !binding ? "model" : "value" in binding ? "value" : "context" in binding ? "context" : "token";

const blank = (source: Source, input: string): Binding | undefined =>
  ({ model: undefined, value: { value: "" }, context: { context: input }, token: { token: input } })[source];

function BindingFields({
  binding,
  schema,
  onChange,
}: {
  binding: Binding;
  schema: JsonObject;
  onChange(binding: Binding): void;
}) {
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
        <Field label="Text before it">
          <Input
            placeholder="Bearer "
            value={binding.prefix}
            onChange={(prefix) => onChange({ ...binding, prefix: prefix || undefined })}
          />
        </Field>
      </div>
    );
  }
  const { value } = binding;
  return (
    <Field label="Value">
      {typeOf(schema) === "string" ? (
        <Input value={String(value)} onChange={(text) => onChange({ value: text })} />
      ) : (
        <JsonControl value={value === "" ? undefined : value} onChange={(typed = "") => onChange({ value: typed })} />
      )}
    </Field>
  );
}

/** For each input: who supplies it, and for an API call, where it is sent. */
export function InputTable({ form, edit }: ToolEditProps) {
  const { action, bindings = {} } = form;
  const { schema = {} } = readSchemaText(form.schemaText);
  const inputs = Object.keys({ ...propertiesOf(schema), ...bindings });
  if (inputs.length === 0 || action.kind === "fixed") return null;

  function bind(input: string, binding: Binding | undefined) {
    const { [input]: _, ...others } = bindings;
    const changed = binding ? { ...bindings, [input]: binding } : others;
    edit({ bindings: Object.keys(changed).length > 0 ? changed : undefined });
  }
  return (
    <table className="w-full max-w-2xl table-fixed">
      <thead className="text-xs text-muted">
        <tr className="*:pb-1 *:text-start *:font-normal">
          <th>Input</th>
          {action.kind === "http" && <th className="w-28">Sent in the</th>}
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
                  options={SOURCES}
                  onChange={(source) => bind(input, blank(source, input))}
                />
                {binding && (
                  <BindingFields
                    binding={binding}
                    schema={flatten(propertiesOf(schema)[input], schema)}
                    onChange={(changed) => bind(input, changed)}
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
