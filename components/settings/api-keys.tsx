import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import type { Role } from "@/lib/core/roles";
import { API_URL, api, queries } from "../data/api";
import { useAction } from "../data/use-action";
import { Button, CopyButton } from "../ui/button";
import { Code } from "../ui/code";
import { Dialog, FormDialog } from "../ui/dialog";
import { Field, Input, Select } from "../ui/field";
import { moment } from "../ui/format";
import { Section } from "../ui/layout";
import { Loaded } from "../ui/states";
import { Tag } from "../ui/tags";

const ROLES: Record<Role, string> = {
  chat: "Chat",
  operator: "Operator",
  builder: "Builder: tools, agents and runs",
  admin: "Admin: also models, connections and keys",
};

function NewKey({ onClose }: { onClose(): void }) {
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("builder");
  const create = useAction(() => api.keys.create({ name: name.trim(), role }), { inPlace: true });
  if (create.data) {
    return (
      <Dialog
        title="Your new key"
        text="Copy it now. Reins keeps only its hash, and cannot show it again."
        onClose={onClose}
      >
        <Code text={create.data.key} />
        <div className="flex justify-end gap-2">
          <CopyButton text={create.data.key} />
          <Button look="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog title="New API key" submit="Create key" action={create} onSubmit={create.mutate} onClose={onClose}>
      <Field label="Name" hint="Shown beside the decisions that it makes.">
        <Input required value={name} onChange={setName} />
      </Field>
      <Field label="Role">
        <Select value={role} options={ROLES} onChange={setRole} />
      </Field>
    </FormDialog>
  );
}

export function ApiKeys() {
  const keys = useQuery(queries.keys.list.queryOptions({ input: { limit: 1000 } }));
  const [adding, setAdding] = useState(false);
  const [revoking, setRevoking] = useState<{ id: string; name: string }>();
  const revoke = useAction(api.keys.revoke, { inPlace: true, onDone: () => setRevoking(undefined) });
  return (
    <Section title="API keys">
      <p className="text-muted">
        For programs that call the{" "}
        <a href={`${API_URL}/openapi.json`} className="link">
          REST API
        </a>
        , which does everything that these pages do.
      </p>
      <Loaded query={keys}>
        {({ items }) => (
          <ul className="divide-y border-y empty:hidden">
            {items.map((key) => (
              <li key={key.id} className="flex h-10 items-center gap-3">
                <bdi className="truncate font-medium">{key.name}</bdi>
                <Tag>{key.role}</Tag>
                <code className="font-mono text-xs text-muted">…{key.hint}</code>
                <span className="ms-auto text-xs text-muted max-sm:hidden">{moment(key.createdAt)}</span>
                <Button small look="quiet" onClick={() => setRevoking(key)}>
                  Revoke
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <Button icon={Plus} className="w-fit" onClick={() => setAdding(true)}>
        New key
      </Button>
      {adding && <NewKey onClose={() => setAdding(false)} />}
      {revoking && (
        <FormDialog
          danger
          title={`Revoke ${revoking.name}?`}
          text="Programs that use it are refused from now on."
          submit="Revoke"
          action={revoke}
          onSubmit={() => revoke.mutate({ id: revoking.id })}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </Section>
  );
}
