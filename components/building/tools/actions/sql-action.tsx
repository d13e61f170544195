import { useState } from "react";
import type { ActionOf } from "@/lib/core/definitions/actions";
import { sameJson } from "@/lib/core/json/json";
import { DEFAULT_ROWS } from "@/lib/core/limits";
import { numberParameters } from "@/lib/core/tools/sql";
import { propertiesOf, requiredOf } from "@/lib/core/tools/tool-rules";
import { readSchemaText, schemaToText } from "../../../schema/schema-text";
import { Checkbox, CodeArea, Field, NumberInput } from "../../../ui/forms/field";
import { ConnectionPicker } from "../../connections/connection-picker";
import type { ToolEditProps } from "../tool-form";

const UNTOUCHED = { type: "string" };

export function SqlAction({ action, form, edit }: ToolEditProps & { action: ActionOf<"sql"> }) {
  const [added, setAdded] = useState<string[]>([]);
  const change = (patch: Partial<typeof action>) => edit({ action: { ...action, ...patch } });

  /** Each new :name becomes an input. Inputs that were added for a half-typed name are removed again. */
  function write(statement: string) {
    const { schema } = readSchemaText(form.schemaText);
    if (!schema) return change({ statement });
    const used = numberParameters(statement).inputs;
    const staying = Object.entries(propertiesOf(schema)).filter(
      ([input, field]) => used.includes(input) || !added.includes(input) || !sameJson(field, UNTOUCHED),
    );
    const fresh = used.filter((input) => !Object.hasOwn(propertiesOf(schema), input));
    const properties = Object.fromEntries([...staying, ...fresh.map((input) => [input, UNTOUCHED])]);
    const required = [...requiredOf(schema), ...fresh].filter((input) => Object.hasOwn(properties, input));
    setAdded([...added, ...fresh]);
    edit({ action: { ...action, statement }, schemaText: schemaToText({ ...schema, properties, required }) });
  }
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-[14rem_8rem]">
        <Field label="Connection">
          <ConnectionPicker
            kind="postgres"
            value={action.connection}
            onChange={(connection) => change({ connection })}
          />
        </Field>
        <Field label="Row limit">
          <NumberInput
            placeholder={String(DEFAULT_ROWS.sql)}
            value={action.maxRows}
            onChange={(maxRows) => change({ maxRows })}
          />
        </Field>
      </div>
      <Field
        label="Statement"
        hint="Each :name becomes an input. Its value is bound, so it can never change the statement."
      >
        <CodeArea
          rows={4}
          placeholder="select id, total from orders where email = :email"
          value={action.statement}
          onChange={write}
        />
      </Field>
      <Checkbox value={action.writes} onChange={(writes) => edit({ action: { ...action, writes }, effect: undefined })}>
        Allow writes. Otherwise the statement runs read-only.
      </Checkbox>
    </>
  );
}
