import type { Binding } from "@/lib/core/definitions/tool";
import type { UserDetails } from "@/lib/core/users";
import { Field, Input } from "../../ui/forms/field";
import { OptionalTestUser } from "./test-user-fields";

export type CallerValues = { user?: UserDetails; context?: Record<string, string>; tokens?: Record<string, string> };

type Props = { bindings: Binding[]; values: CallerValues; onChange(values: CallerValues): void };

/** Fields for the user, context values and tokens that a calling program would supply to bound inputs. */
export function CallerFields({ bindings, values, onChange }: Props) {
  const keys = {
    context: new Set(bindings.flatMap((binding) => ("context" in binding ? binding.context : []))),
    tokens: new Set(bindings.flatMap((binding) => ("token" in binding ? binding.token : []))),
  };
  const fields = (["context", "tokens"] as const).flatMap((part) =>
    [...keys[part]].map((key) => (
      <Field key={`${part}.${key}`} label={key} hint={`From the caller's ${part}. The model never sees it.`}>
        <Input
          type={part === "tokens" ? "password" : "text"}
          value={values[part]?.[key]}
          onChange={(value) => onChange({ ...values, [part]: { ...values[part], [key]: value } })}
        />
      </Field>
    )),
  );
  return (
    <>
      {bindings.some((binding) => "user" in binding) && (
        <OptionalTestUser
          label="Try it as a test user, and not as yourself"
          user={values.user}
          onChange={(user) => onChange({ ...values, user })}
        />
      )}
      {fields}
    </>
  );
}
