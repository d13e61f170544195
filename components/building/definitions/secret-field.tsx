import { Field, Input } from "../../ui/forms/field";

type Props = {
  label: string;
  value: string | undefined;
  baseUrl: string;
  stored?: { baseUrl: string; hasSecret: boolean };
  required?: boolean;
  onChange(secret: string | undefined): void;
};

const originOf = (url: string) => url.match(/^\w+:\/\/[^/]*/)?.[0];

/** A write-only secret. An empty field keeps the stored value, unless the address has changed to another origin. */
export function SecretField({ label, value, baseUrl, stored, required, onChange }: Props) {
  const kept = stored?.hasSecret && originOf(stored.baseUrl) === originOf(baseUrl);
  const moved = stored?.hasSecret && !kept;
  return (
    <Field
      label={label}
      hint={moved ? "The address changed, so enter it again." : "Stored encrypted, and never shown again."}
    >
      <Input
        type="password"
        autoComplete="new-password"
        required={required && !kept}
        placeholder={kept ? "Unchanged" : required ? "" : "Optional"}
        value={value}
        onChange={(secret) => onChange(secret || undefined)}
      />
    </Field>
  );
}
