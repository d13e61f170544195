import { useMutation, useQuery } from "@tanstack/react-query";
import { PlugZap } from "lucide-react";
import type { Connection } from "@/lib/core/definitions/connection";
import { STDIO } from "@/lib/core/tools/http";
import { api, queries, type StoredConnection } from "../../data/api";
import { Button } from "../../ui/button";
import { Checkbox, Field, Input } from "../../ui/forms/field";
import { Callout } from "../../ui/states";
import { AuthFields, LoginFields } from "./auth-fields";
import { MoreSecrets } from "./more-secrets";

export const CONNECTION_KINDS: Record<Connection["kind"], { label: string; example: string; hint: string }> = {
  http: {
    label: "Web API",
    example: "https://api.example.com/v1",
    hint: "Tools add their paths to this address, and cannot reach any other host.",
  },
  mcp: { label: "MCP server", example: "https://example.com/mcp", hint: "The server's Streamable HTTP address." },
  postgres: {
    label: "PostgreSQL",
    example: "postgresql://db.example.com:5432/shop",
    hint: "A user name and password in it are moved to the fields below, and encrypted.",
  },
};

export const blankConnection = (kind: Connection["kind"]): Connection => ({
  kind,
  baseUrl: "",
  auth: kind === "postgres" ? { type: "basic", username: "" } : { type: "none" },
});

type Props = { value: Connection; stored?: StoredConnection; onChange(value: Connection): void };

function LocalServers({ onChoose }: { onChoose(baseUrl: string): void }) {
  const servers = useQuery(queries.connections.stdioServers.queryOptions()).data?.items ?? [];
  if (servers.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
      Or choose a local server:
      {servers.map(({ name }) => (
        <Button key={name} small onClick={() => onChoose(STDIO + name)}>
          {name}
        </Button>
      ))}
    </div>
  );
}

function ConnectionTest({ value, stored }: Omit<Props, "onChange">) {
  // The server uses the name only to find the stored secret. A new draft gets a random name, which matches no
  // connection.
  const test = useMutation({
    mutationFn: (draft: Connection) => api.connections.test({ name: stored?.name ?? `draft-${Math.random()}`, draft }),
  });
  const isCurrent = test.variables === value;
  return (
    <div className="flex items-start gap-2">
      <Button icon={PlugZap} busy={test.isPending} disabled={!value.baseUrl} onClick={() => test.mutate(value)}>
        Test
      </Button>
      {isCurrent && (
        <Callout className="flex-1 py-1.5!" tone={test.data?.ok ? "info" : "failed"}>
          {test.data?.message ?? test.error?.message}
        </Callout>
      )}
    </div>
  );
}

export function ConnectionFields({ value, stored, onChange }: Props) {
  const { kind, baseUrl, auth = { type: "none" }, moreKeys = [] } = value;
  const edit = (patch: Partial<Connection>) => onChange({ ...value, ...patch });
  const place = { baseUrl, stored: stored?.auth?.type === auth.type ? stored : undefined };
  return (
    <>
      <Field label="Address" hint={CONNECTION_KINDS[kind].hint}>
        <Input
          type="url"
          required
          placeholder={CONNECTION_KINDS[kind].example}
          value={baseUrl}
          onChange={(baseUrl) => edit({ baseUrl })}
        />
      </Field>
      {kind === "mcp" && <LocalServers onChoose={(baseUrl) => edit({ baseUrl, auth: { type: "none" } })} />}
      {kind === "postgres" ? (
        <LoginFields
          auth={auth.type === "basic" ? auth : { type: "basic", username: "" }}
          {...place}
          onChange={(auth) => edit({ auth })}
        />
      ) : (
        !baseUrl.startsWith(STDIO) && (
          <>
            <AuthFields
              auth={auth}
              onlyKeys={auth.type === "none" && moreKeys.length > 0}
              {...place}
              onChange={(auth) => edit({ auth, ...(auth.type === "none" && { moreKeys: [] }) })}
            />
            <MoreSecrets value={value} stored={stored} edit={edit} />
          </>
        )
      )}
      {kind === "mcp" && (
        <Checkbox value={value.trustHints} onChange={(trustHints) => edit({ trustHints })}>
          Trust this server: tools that it marks as read-only run without approval
        </Checkbox>
      )}
      <ConnectionTest value={value} stored={stored} />
    </>
  );
}
