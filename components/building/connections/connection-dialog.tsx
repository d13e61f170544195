import { useState } from "react";
import type { Connection } from "@/lib/core/definitions/connection";
import { api, type StoredConnection } from "../../data/api";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import { Field, Input, Select } from "../../ui/forms/field";
import type { EditorProps } from "../definitions/definition-list";
import { blankConnection, CONNECTION_KINDS, ConnectionFields } from "./connection-fields";

const KINDS = Object.entries(CONNECTION_KINDS).map(
  ([kind, { label }]) => [kind, label] as [Connection["kind"], string],
);

const specOf = ({ id, name, revision, updatedAt, hasSecret, shared, ...connection }: StoredConnection): Connection =>
  connection;

/** With a `kind`, a new connection can only be of that kind. */
export function ConnectionDialog({
  stored,
  kind,
  onSaved,
  onClose,
}: EditorProps<StoredConnection> & { kind?: Connection["kind"] }) {
  const [name, setName] = useState(stored?.name ?? "");
  const [connection, setConnection] = useState(stored ? specOf(stored) : blankConnection(kind ?? "http"));
  const save = useAction(
    () => api.connections.save({ ...connection, name: name.trim(), revision: stored?.revision ?? 0 }),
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
        <div className="flex gap-3">
          <Field label="Name" className="flex-1">
            <Input required value={name} onChange={setName} />
          </Field>
          {!kind && (
            <Field label="Kind" className="w-36">
              <Select
                value={connection.kind}
                options={KINDS}
                onChange={(chosen) => setConnection({ ...blankConnection(chosen), baseUrl: connection.baseUrl })}
              />
            </Field>
          )}
        </div>
      )}
      <ConnectionFields value={connection} stored={stored} onChange={setConnection} />
    </FormDialog>
  );
}
