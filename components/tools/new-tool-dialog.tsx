import { useState } from "react";
import type { ActionOf } from "@/lib/core/definitions/actions";
import type { Auth } from "@/lib/core/definitions/connection";
import { pathInputsOf } from "@/lib/core/tool-rules";
import { AuthFields } from "../connections/auth-fields";
import { api, type StoredConnection, type StoredTool } from "../data/api";
import { useConnections } from "../data/lists";
import { useAction } from "../data/use-action";
import { FormDialog } from "../ui/dialog";
import { Field, Input, Select, TextArea } from "../ui/field";
import { METHOD_OPTIONS } from "./actions/action-kinds";
import { DESCRIPTION_EXAMPLE } from "./purpose-section";

const base = ({ baseUrl }: StoredConnection) => baseUrl.replace(/\/+$/, "");

/** Splits an address into the connection that covers it, or the origin for a new one, and the rest. */
function splitAddress(address: string, connections: StoredConnection[]) {
  const covering = connections.filter(
    (connection) =>
      connection.kind === "http" &&
      address.startsWith(base(connection)) &&
      /^([/?]|$)/.test(address.slice(base(connection).length)),
  );
  const [connection] = covering.sort((a, b) => base(b).length - base(a).length);
  const baseUrl = connection ? base(connection) : address.match(/^https?:\/\/[^/?#{}]+(?=[/?]|$)/i)?.[0];
  return baseUrl ? { connection: connection?.name, baseUrl, path: address.slice(baseUrl.length) } : undefined;
}

type Props = { tags?: string[]; onCreated(tool: StoredTool): void; onClose(): void };

/** The few things that a working tool needs. Its connection and inputs are worked out from the address. */
export function NewToolDialog({ tags = [], onCreated, onClose }: Props) {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [method, setMethod] = useState<ActionOf<"http">["method"]>("GET");
  const [address, setAddress] = useState("");
  const [auth, setAuth] = useState<Auth>({ type: "none" });
  const connections = useConnections();
  const target = splitAddress(address.trim(), connections.data ?? []);

  async function connect(baseUrl: string): Promise<string> {
    const saved = await api.connections.save({
      name: baseUrl.replace(/^.*\/\//, ""),
      kind: "http",
      baseUrl,
      auth,
      revision: 0,
    });
    // If the tool is then refused, the next attempt finds this connection.
    await connections.refetch();
    return saved.name;
  }

  const create = useAction(
    async () => {
      if (address.trim() && !target)
        throw new Error("The address must start with https:// or http://, and have no {input} in its host.");
      const inputs = [...new Set(pathInputsOf(target?.path ?? ""))];
      return api.tools.save({
        name: name.trim(),
        revision: 0,
        description,
        tags,
        inputSchema: {
          type: "object",
          properties: Object.fromEntries(inputs.map((input) => [input, { type: "string" }])),
          required: inputs,
        },
        action: target
          ? {
              kind: "http",
              connection: target.connection ?? (await connect(target.baseUrl)),
              method,
              path: target.path,
            }
          : { kind: "fixed", reply: "Done." },
      });
    },
    {
      inPlace: true,
      onDone(tool) {
        onCreated(tool);
        onClose();
      },
    },
  );

  return (
    <FormDialog title="New tool" submit="Create tool" action={create} onSubmit={create.mutate} onClose={onClose}>
      <Field label="Name">
        <Input required placeholder="get_customer_balance" value={name} onChange={setName} />
      </Field>
      <Field label="What it does, and when to call it">
        <TextArea required placeholder={DESCRIPTION_EXAMPLE} value={description} onChange={setDescription} />
      </Field>
      <div className="grid grid-cols-[6rem_1fr] gap-3">
        <Field label="Method">
          <Select value={method} options={METHOD_OPTIONS} onChange={setMethod} />
        </Field>
        <Field
          label="Address"
          hint={
            target?.connection
              ? `Uses the connection ${target.connection}.`
              : "Put what the model fills in {braces}. With no API yet, leave it empty for a fixed reply."
          }
        >
          <Input
            dir="ltr"
            placeholder="https://api.example.com/customers/{email}"
            value={address}
            onChange={setAddress}
          />
        </Field>
      </div>
      {target && !target.connection && <AuthFields auth={auth} baseUrl={target.baseUrl} onChange={setAuth} />}
    </FormDialog>
  );
}
