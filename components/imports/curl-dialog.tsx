import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { asText } from "@/lib/core/json";
import { uniqueName } from "@/lib/core/unique-name";
import { api, queries } from "../data/api";
import { useConnections } from "../data/lists";
import { useDebounced } from "../data/use-debounced";
import { FormDialog } from "../ui/dialog";
import { Checkbox, CodeArea, Field, Select } from "../ui/field";
import { Notice } from "../ui/states";
import { type Purpose, PurposeFields } from "./purpose-fields";
import { useCreateTool } from "./use-create-tool";
import type { DialogProps } from "./use-import";

const EXAMPLE = "curl https://api.example.com/orders/1042 -H 'Authorization: Bearer …'";

export function CurlDialog({ onClose }: DialogProps) {
  const [command, setCommand] = useState("");
  const [typed, setTyped] = useState<Partial<Purpose>>({});
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const [picked, setPicked] = useState<string>();
  const settled = useDebounced(command);
  const {
    data: read,
    error,
    isPlaceholderData,
  } = useQuery(
    queries.imports.previewCurl.queryOptions({
      input: { command: settled },
      enabled: settled.trim() !== "",
      placeholderData: keepPreviousData,
      retry: false,
    }),
  );
  const { baseUrl = "", auth, hasSecret } = read?.connection ?? {};
  const all = useConnections().data ?? [];
  const covering = all
    .filter((one) => `${baseUrl}${read?.path}/`.startsWith(one.baseUrl.replace(/\/*$/, "/")) && one.kind === "http")
    .map(({ name }) => name);
  const newName = uniqueName(baseUrl.replace(/^.*\/\//, ""), (name) => all.some((one) => one.name === name));
  // Credentials in the command may be another account's, so they are not dropped for a stored connection's unasked.
  const connection =
    picked && [newName, ...covering].includes(picked) ? picked : (!hasSecret && covering[0]) || newName;
  const purpose = { name: read?.name ?? "", description: "", tags: [], ...typed };
  const fill = read?.values
    .filter(({ input, value, suggested }) => value === undefined || (ticks.get(input) ?? suggested))
    .map(({ input }) => input);
  const create = useCreateTool(
    async () => (await api.imports.curl({ ...purpose, name: purpose.name.trim(), command, connection, fill })).tool,
  );
  const credentials = hasSecret
    ? "The command's credentials move into it, encrypted."
    : auth?.type === "none"
      ? undefined
      : "The command has a placeholder for its key. Enter the real one under Connections.";
  return (
    <FormDialog
      wide
      title="Import from a cURL command"
      text={
        'Paste an example from an API\'s documentation, or from "Copy as cURL" in a browser. It is read, never run.'
      }
      submit="Create tool"
      disabled={!read || isPlaceholderData || settled !== command}
      action={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label="Command">
        <CodeArea rows={3} placeholder={EXAMPLE} value={command} onChange={setCommand} />
      </Field>
      <Notice>{error?.message}</Notice>
      {read && (
        <>
          {read.values.length > 0 && (
            <fieldset className="min-w-0">
              <legend className="mb-1 text-xs font-medium">
                Tick what the model fills in. The rest is always sent as it is here.
              </legend>
              <div className="max-h-56 divide-y overflow-y-auto rounded-md border">
                {read.values.map(({ input, in: place, value }) => (
                  <div key={input} className="grid grid-cols-[1fr_5rem_2fr] items-center gap-3 px-3 py-1 text-xs">
                    <Checkbox
                      className="font-mono"
                      disabled={value === undefined}
                      value={fill?.includes(input)}
                      onChange={(ticked) => setTicks(new Map(ticks).set(input, ticked))}
                    >
                      {input}
                    </Checkbox>
                    <span className="text-muted">{place}</span>
                    <bdi className="truncate">
                      {value === undefined ? "A placeholder or a secret, so it is not kept" : asText(value)}
                    </bdi>
                  </div>
                ))}
              </div>
            </fieldset>
          )}
          <PurposeFields value={purpose} onChange={(patch) => setTyped({ ...typed, ...patch })} />
          <Field
            label="Connection"
            hint={connection === newName ? credentials : "Its own credentials are used, not the command's."}
          >
            <Select
              value={connection}
              options={[[newName, `New: ${newName}`], ...covering.map((name): [string, string] => [name, name])]}
              onChange={setPicked}
            />
          </Field>
        </>
      )}
    </FormDialog>
  );
}
