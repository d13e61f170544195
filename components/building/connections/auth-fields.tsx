import type { Auth } from "@/lib/core/definitions/connection";
import type { StoredConnection } from "../../data/api";
import { Field, Input, Select } from "../../ui/forms/field";
import { SecretField } from "../definitions/secret-field";
import { OAuthFields } from "./oauth-fields";

export const AUTH_LABELS: Partial<Record<Auth["type"], string>> = {
  none: "None",
  bearer: "Bearer token",
  "api-key": "API key",
  basic: "User name and password",
  oauth2: "OAuth2 client credentials",
};

function blank(type: Auth["type"]): Auth {
  if (type === "api-key") return { type, in: "header", name: "X-API-Key" };
  if (type === "basic") return { type, username: "" };
  if (type === "oauth2") return { type, tokenUrl: "", clientId: "" };
  return type === "bearer" ? { type } : { type: "none" };
}

export const KEY_PLACES = { header: "A header", query: "The query", cookie: "A cookie", body: "The body" };

type Props = { auth: Auth; baseUrl: string; stored?: StoredConnection; onChange(auth: Auth): void };

/** `onlyKeys` means that `auth` is none but extra keys are sent, so the select must not show "None". */
export function AuthFields({ auth, onlyKeys, onChange, ...place }: Props & { onlyKeys?: boolean }) {
  return (
    <>
      <Field label="Authentication">
        <Select<Auth["type"] | "keys">
          value={onlyKeys ? "keys" : auth.type}
          options={{ ...AUTH_LABELS, ...(onlyKeys && { keys: "The keys below" }) }}
          onChange={(type) => type !== "keys" && onChange(blank(type))}
        />
      </Field>
      {auth.type === "bearer" && (
        <SecretField
          required
          label="Token"
          value={auth.token}
          {...place}
          onChange={(token) => onChange({ ...auth, token })}
        />
      )}
      {auth.type === "api-key" && (
        <>
          <div className="grid grid-cols-2 gap-3">
            <Field label="Sent in">
              <Select value={auth.in} options={KEY_PLACES} onChange={(where) => onChange({ ...auth, in: where })} />
            </Field>
            <Field label="Parameter name">
              <Input required value={auth.name} onChange={(name) => onChange({ ...auth, name })} />
            </Field>
          </div>
          <SecretField
            required
            label="Key"
            value={auth.key}
            {...place}
            onChange={(key) => onChange({ ...auth, key })}
          />
        </>
      )}
      {auth.type === "basic" && <LoginFields auth={auth} {...place} onChange={onChange} />}
      {auth.type === "oauth2" && <OAuthFields auth={auth} {...place} onChange={onChange} />}
    </>
  );
}

export function LoginFields({ auth, onChange, ...place }: Props & { auth: { type: "basic" } }) {
  return (
    <>
      <Field label="User name">
        <Input value={auth.username} onChange={(username) => onChange({ ...auth, username })} />
      </Field>
      <SecretField
        label="Password"
        value={auth.password}
        {...place}
        onChange={(password) => onChange({ ...auth, password })}
      />
    </>
  );
}
