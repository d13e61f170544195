import { type JsonObject, stringifyJson, tryParseJson } from "@/lib/core/json/json";
import type { UserDetails } from "@/lib/core/users";
import { Checkbox, CodeArea, Field, Input, useTypedText } from "../../ui/forms/field";

export const NEW_TEST_USER: UserDetails = { id: "test-user" };

function parseAttributes(text: string): JsonObject | undefined {
  const entries = [...text.matchAll(/^ *([^:\n]*[^:\s]) *:(.*)$/gm)].map(([, name, typed = ""]) => {
    const value = tryParseJson(typed);
    return [name, value === undefined ? typed.trim() : value];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Text is quoted only where it would be read as something else. */
const showAttributes = (attributes: JsonObject = {}): string =>
  Object.entries(attributes)
    .map(([name, value]) => {
      const isPlain = typeof value === "string" && /^\S(.*\S)?$/.test(value) && tryParseJson(value) === undefined;
      return `${name}: ${isPlain ? value : stringifyJson(value)}`;
    })
    .join("\n");

export function TestUserFields({ user, onChange }: { user: UserDetails; onChange(user: UserDetails): void }) {
  const [attributes, setAttributes] = useTypedText(showAttributes(user.attributes), parseAttributes, showAttributes);
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="User ID">
        <Input required value={user.id} onChange={(id) => onChange({ ...user, id })} />
      </Field>
      <Field label="User's name">
        <Input value={user.name} onChange={(name) => onChange({ ...user, name: name || undefined })} />
      </Field>
      <Field label="User's email" className="col-span-full">
        <Input value={user.email} onChange={(email) => onChange({ ...user, email: email || undefined })} />
      </Field>
      <Field label="Attributes" hint="One on each line, as name: value." className="col-span-full">
        <CodeArea
          placeholder="plan: gold"
          value={attributes}
          onChange={(typed) => {
            setAttributes(typed);
            onChange({ ...user, attributes: parseAttributes(typed) });
          }}
        />
      </Field>
    </div>
  );
}

type Props = { label: string; user: UserDetails | undefined; onChange(user: UserDetails | undefined): void };

export const OptionalTestUser = ({ label, user, onChange }: Props) => (
  <>
    <Checkbox value={user !== undefined} onChange={(on) => onChange(on ? NEW_TEST_USER : undefined)}>
      {label}
    </Checkbox>
    {user && <TestUserFields user={user} onChange={onChange} />}
  </>
);
