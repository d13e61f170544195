import { Plus, X } from "lucide-react";
import type { Connection } from "@/lib/core/definitions/connection";
import type { StoredConnection } from "../../data/api";
import { Button, IconButton } from "../../ui/button";
import { Field, Input, Select } from "../../ui/forms/field";
import { SecretField } from "../definitions/secret-field";
import { KEY_PLACES } from "./auth-fields";

type Props = { value: Connection; stored?: StoredConnection; edit(patch: Partial<Connection>): void };

/** A connection's other secrets: keys sent with every call, and named values that tools refer to. */
export function MoreSecrets({ value: { baseUrl, moreKeys = [], secrets = [] }, stored, edit }: Props) {
  // The server stores secrets by name, so a renamed secret must be entered again.
  const storedAs = (list: "moreKeys" | "secrets", name: string) =>
    stored && {
      baseUrl: stored.baseUrl,
      hasSecret: Boolean(stored[list]?.find((one) => one.name === name)?.hasSecret),
    };
  return (
    <div className="flex flex-col gap-3">
      {moreKeys.map((more, i) => {
        const change = (patch: Partial<typeof more>) => edit({ moreKeys: moreKeys.with(i, { ...more, ...patch }) });
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row must keep its focus while its name is typed.
          <div key={i} className="grid grid-cols-[1fr_1fr_auto] gap-2 border-t pt-3">
            <Field label="Also sent in">
              <Select value={more.in} options={KEY_PLACES} onChange={(place) => change({ in: place })} />
            </Field>
            <Field label="Key name">
              <Input required value={more.name} onChange={(name) => change({ name })} />
            </Field>
            <IconButton
              label={`Remove the key ${more.name}`}
              icon={X}
              className="self-end"
              onClick={() => edit({ moreKeys: moreKeys.toSpliced(i, 1) })}
            />
            <div className="col-span-2">
              <SecretField
                required
                label={`Value of ${more.name || "the key"}`}
                value={more.key}
                baseUrl={baseUrl}
                stored={storedAs("moreKeys", more.name)}
                onChange={(key) => change({ key })}
              />
            </div>
          </div>
        );
      })}
      {secrets.map((secret, i) => {
        const change = (patch: Partial<typeof secret>) => edit({ secrets: secrets.with(i, { ...secret, ...patch }) });
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: as above.
          <div key={i} className="grid grid-cols-[1fr_1fr_auto] gap-2 border-t pt-3">
            <Field label="Secret name" hint={`For a tool's input, or for {${secret.name || "name"}} in the address.`}>
              <Input required value={secret.name} onChange={(name) => change({ name })} />
            </Field>
            <SecretField
              required
              label={`Value of ${secret.name || "the secret"}`}
              value={secret.value}
              baseUrl={baseUrl}
              stored={storedAs("secrets", secret.name)}
              onChange={(value) => change({ value })}
            />
            <IconButton
              label={`Remove the secret ${secret.name}`}
              icon={X}
              className="mt-5 self-start"
              onClick={() => edit({ secrets: secrets.toSpliced(i, 1) })}
            />
          </div>
        );
      })}
      <div className="flex flex-wrap gap-1.5">
        <Button small icon={Plus} onClick={() => edit({ moreKeys: [...moreKeys, { in: "header", name: "" }] })}>
          Key for every call
        </Button>
        <Button small icon={Plus} onClick={() => edit({ secrets: [...secrets, { name: "" }] })}>
          Named secret
        </Button>
      </div>
    </div>
  );
}
