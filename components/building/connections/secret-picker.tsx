import { useState } from "react";
import { api } from "../../data/api";
import { useConnections } from "../../data/lists";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import { Field, Input } from "../../ui/forms/field";
import { Picker } from "../../ui/forms/picker";
import { SecretField } from "../definitions/secret-field";

type DialogProps = { connection: string; name: string; value?: string; onAdded(name: string): void; onClose(): void };

export function NewSecretDialog({ connection, onAdded, onClose, ...proposed }: DialogProps) {
  const [name, setName] = useState(proposed.name);
  const [value, setValue] = useState(proposed.value);
  const add = useAction(() => api.connections.addSecret({ name: connection, secret: name, value: value ?? "" }), {
    inPlace: true,
    onDone({ secret }) {
      onAdded(secret);
      onClose();
    },
  });
  return (
    <FormDialog
      title="New secret"
      text={`The secret is stored in the connection ${connection}, and is sent only by tools that use it.`}
      submit="Add secret"
      action={add}
      onSubmit={add.mutate}
      onClose={onClose}
    >
      <Field label="Name">
        <Input required value={name} onChange={setName} />
      </Field>
      <SecretField required label="Value" value={value} baseUrl="" onChange={setValue} />
    </FormDialog>
  );
}

type Props = { connection: string; value: string; onChange(name: string): void; onAdd(): void };

export function SecretPicker({ connection, value, onChange, onAdd }: Props) {
  const { data } = useConnections();
  const { secrets = [], shared } = data?.find(({ name }) => name === connection) ?? {};
  const isMissing = data && value && !secrets.some(({ name, hasSecret }) => name === value && hasSecret);
  return (
    <Field
      label="Connection secret"
      hint={isMissing && <span className="text-failed">This secret has no value. Enter one in Connections.</span>}
    >
      <Picker
        value={value}
        options={secrets}
        placeholder="Choose a secret"
        actions={shared === "by-another" ? [] : [{ label: "New secret…", onSelect: onAdd }]}
        onChange={onChange}
      />
    </Field>
  );
}
