import type { Result } from "@/lib/core/run/events";
import { Checkbox, Field, TextArea } from "../../ui/forms/field";

type Props = { value: Result; rows?: number; onChange(result: Result): void };

/** A result that a person writes in a tool's place. */
export const ResultFields = ({ value, rows, onChange }: Props) => (
  <>
    <Field label="Tool result">
      <TextArea
        rows={rows}
        className="font-mono text-xs"
        value={value.content}
        onChange={(content) => onChange({ ...value, content })}
      />
    </Field>
    <Checkbox value={value.isError} onChange={(isError) => onChange({ ...value, isError })}>
      Return as an error
    </Checkbox>
  </>
);
