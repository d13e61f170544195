import { useState } from "react";
import type { Auth } from "@/lib/core/definitions/connection";
import { api, type StoredConnection } from "../data/api";
import { useAction } from "../data/use-action";
import type { EditorProps } from "../definitions/definition-list";
import { FormDialog } from "../ui/dialog";
import { Field, Input } from "../ui/field";
import { AuthFields } from "./auth-fields";

export function ConnectionDialog({ stored, onSaved, onClose }: EditorProps<StoredConnection>) {
  const [name, setName] = useState(stored?.name ?? "");
  const [baseUrl, setBaseUrl] = useState(stored?.baseUrl ?? "");
  const [auth, setAuth] = useState<Auth>(stored?.auth ?? { type: "none" });
  const save = useAction(
    () => api.connections.save({ name: name.trim(), kind: "http", baseUrl, auth, revision: stored?.revision ?? 0 }),
    {
      inPlace: true,
      onDone(saved) {
        onSaved?.(saved.name);
        onClose();
      },
    },
  );
  return (
    <FormDialog
      title={stored?.name ?? "New connection"}
      submit="Save connection"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!stored && (
        <Field label="Name">
          <Input required value={name} onChange={setName} />
        </Field>
      )}
      <Field label="Address" hint="Tools add their paths to it, and can reach no other host.">
        <Input type="url" required placeholder="https://api.example.com/v1" value={baseUrl} onChange={setBaseUrl} />
      </Field>
      <AuthFields
        auth={auth}
        baseUrl={baseUrl}
        stored={stored?.auth?.type === auth.type ? stored : undefined}
        onChange={setAuth}
      />
    </FormDialog>
  );
}
