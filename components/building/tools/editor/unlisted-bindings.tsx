import { suppliedBy, unlistedBindings } from "@/lib/core/tools/bound-inputs";
import { propertiesOf, withoutBound } from "@/lib/core/tools/tool-rules";
import { readSchemaText } from "../../../schema/schema-text";
import { Button } from "../../../ui/button";
import { Picker } from "../../../ui/forms/picker";
import { Callout } from "../../../ui/states";
import { withInputMoved } from "../input-edits";
import type { ToolEditProps } from "../tool-form";

/** For each bound input that the schema no longer lists, asks whether it was renamed or removed. */
export function UnlistedBindings({ form, edit }: ToolEditProps) {
  const { schema } = readSchemaText(form.schemaText);
  if (!schema) return null;
  const open = Object.keys(withoutBound(propertiesOf(schema), form)).map((name) => ({ name }));
  return unlistedBindings({ ...form, inputSchema: schema }).map(([from, binding]) => (
    <Callout
      key={from}
      tone="waiting"
      actions={
        <>
          {open.length > 0 && (
            <div className="w-44">
              <Picker
                value={undefined}
                options={open}
                placeholder="Renamed to…"
                onChange={(to) => edit(withInputMoved(form, { from, to }))}
              />
            </div>
          )}
          <Button onClick={() => edit(withInputMoved(form, { from }))}>Stop sending it</Button>
        </>
      }
    >
      {`${from} ${suppliedBy(binding)}, and is not among these inputs.`}
    </Callout>
  ));
}
