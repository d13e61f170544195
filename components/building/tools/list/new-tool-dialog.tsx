import { useState } from "react";
import type { ActionOf } from "@/lib/core/definitions/actions";
import type { ApiKey, Auth } from "@/lib/core/definitions/connection";
import type { Tool } from "@/lib/core/definitions/tool";
import { uniqueName } from "@/lib/core/text/unique-name";
import { listed } from "@/lib/core/text/words";
import { pathInputsOf } from "@/lib/core/tools/tool-rules";
import { api, type StoredTool } from "../../../data/api";
import { useConnections } from "../../../data/lists";
import { useAction } from "../../../data/use-action";
import { FormDialog } from "../../../ui/dialog";
import { Checkbox, Field, Input, Select, TextArea } from "../../../ui/forms/field";
import { AuthFields } from "../../connections/auth-fields";
import { METHOD_OPTIONS } from "../actions/action-kinds";
import { DESCRIPTION_EXAMPLE } from "../editor/purpose-section";
import { withoutSecrets } from "../typed-secrets";
import { splitAddress } from "./split-address";

type Props = { tags?: string[]; onCreated(tool: StoredTool): void; onClose(): void };

/** The few things that a working tool needs. Its connection and inputs are worked out from the address. */
export function NewToolDialog({ tags = [], onCreated, onClose }: Props) {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [method, setMethod] = useState<ActionOf<"http">["method"]>("GET");
  const [address, setAddress] = useState("");
  const [auth, setAuth] = useState<Auth>({ type: "none" });
  const connections = useConnections();
  const [encrypts, setEncrypts] = useState(true);
  const target = splitAddress(address.trim(), connections.data ?? [], encrypts);
  const { rest, secrets } = withoutSecrets({ path: target?.path ?? "" }, pathInputsOf(address));
  const suspects = [
    ...(target?.keys.map((key) => key.name) ?? []),
    ...secrets.map(({ input }) => (input.startsWith("path_secret") ? "a part of the path" : input)),
  ];

  async function connect({ baseUrl, keys }: { baseUrl: string; keys: ApiKey[] }): Promise<string> {
    const isTaken = (other: string) => connections.data?.some((connection) => connection.name === other) ?? false;
    const moreKeys = keys.length > 0 ? keys : undefined;
    const saved = await api.connections.save({
      name: uniqueName(baseUrl.replace(/^.*\/\//, ""), isTaken),
      kind: "http",
      baseUrl,
      auth,
      moreKeys,
      revision: 0,
    });
    // If the tool is then refused, the next attempt finds this connection.
    await connections.refetch();
    return saved.name;
  }

  async function bind(connection: string): Promise<Tool["bindings"]> {
    const bindings: Tool["bindings"] = {};
    for (const { input, value } of secrets) {
      bindings[input] = encrypts
        ? await api.connections.addSecret({ name: connection, secret: input, value })
        : { value: decodeURIComponent(value), notSecret: true };
    }
    return secrets.length > 0 ? bindings : undefined;
  }

  const create = useAction(
    async () => {
      if (address.trim() && !target)
        throw new Error("The address must start with https:// or http://, and have no {input} in its host.");
      const connection = target && (target.connection ?? (await connect(target)));
      const inputs = [...new Set(pathInputsOf(rest.path))];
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
        action: connection ? { kind: "http", connection, method, path: rest.path } : { kind: "fixed", reply: "Done." },
        bindings: connection ? await bind(connection) : undefined,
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
              : "Use {braces} for values that the model fills in. If you have no API yet, leave this empty to get a fixed reply."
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
      {suspects.length > 0 && (
        <Checkbox value={encrypts} onChange={setEncrypts}>
          Keep {listed([...new Set(suspects)])} secret, encrypted in the connection
        </Checkbox>
      )}
      {target && !target.connection && target.keys.length === 0 && (
        <AuthFields auth={auth} baseUrl={target.baseUrl} onChange={setAuth} />
      )}
    </FormDialog>
  );
}
