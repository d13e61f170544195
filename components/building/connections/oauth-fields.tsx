import type { Auth } from "@/lib/core/definitions/connection";
import type { StoredConnection } from "../../data/api";
import { Field, Input, Select } from "../../ui/forms/field";
import { Disclosure } from "../../ui/layout";
import { SecretField } from "../definitions/secret-field";

type Props = {
  auth: Extract<Auth, { type: "oauth2" }>;
  baseUrl: string;
  stored?: StoredConnection;
  onChange(auth: Auth): void;
};

export function OAuthFields({ auth, onChange, ...place }: Props) {
  const edit = (patch: Partial<Props["auth"]>) => onChange({ ...auth, ...patch });
  return (
    <>
      <Field label="Token address">
        <Input
          type="url"
          required
          placeholder="https://example.com/oauth/token"
          value={auth.tokenUrl}
          onChange={(tokenUrl) => edit({ tokenUrl })}
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Client ID">
          <Input required value={auth.clientId} onChange={(clientId) => edit({ clientId })} />
        </Field>
        <SecretField
          required
          label="Client secret"
          value={auth.clientSecret}
          {...place}
          onChange={(clientSecret) => edit({ clientSecret })}
        />
      </div>
      <Disclosure label="Scope and more" open={Boolean(auth.scope)}>
        <div className="grid grid-cols-3 gap-3">
          <Field label="Scope">
            <Input value={auth.scope} onChange={(scope) => edit({ scope })} />
          </Field>
          <Field label="Audience">
            <Input value={auth.audience} onChange={(audience) => edit({ audience })} />
          </Field>
          <Field label="Send the secret in">
            <Select
              value={auth.sendAs ?? "header"}
              options={{ header: "A header", body: "The body" }}
              onChange={(sendAs) => edit({ sendAs })}
            />
          </Field>
        </div>
      </Disclosure>
    </>
  );
}
