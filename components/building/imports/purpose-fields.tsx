import { Field, Input, TextArea } from "../../ui/forms/field";
import { TagInput } from "../../ui/forms/tags";

export type Purpose = { name: string; description: string; tags: string[] };

export function PurposeFields({ value, onChange }: { value: Purpose; onChange(patch: Partial<Purpose>): void }) {
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Name">
          <Input required placeholder="find_orders" value={value.name} onChange={(name) => onChange({ name })} />
        </Field>
        <Field label="Tags">
          <TagInput value={value.tags} onChange={(tags) => onChange({ tags })} />
        </Field>
      </div>
      <Field label="What it does, and when to call it">
        <TextArea required value={value.description} onChange={(description) => onChange({ description })} />
      </Field>
    </>
  );
}
