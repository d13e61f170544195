import { Field, Input } from "../../ui/forms/field";

export const NewPassword = ({ label, ...control }: { label: string; value: string; onChange(text: string): void }) => (
  <Field label={label}>
    <Input
      type="password"
      required
      minLength={10}
      maxLength={128}
      autoComplete="new-password"
      placeholder="At least 10 characters"
      {...control}
    />
  </Field>
);
