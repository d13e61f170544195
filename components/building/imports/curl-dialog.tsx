import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { uniqueName } from "@/lib/core/text/unique-name";
import { pathThrough } from "@/lib/core/tools/base-url";
import { api, queries } from "../../data/api";
import { useConnections } from "../../data/lists";
import { useDebounced } from "../../data/use-debounced";
import { FormDialog } from "../../ui/dialog";
import { CodeArea, Field, Select } from "../../ui/forms/field";
import { Callout } from "../../ui/states";
import { CurlValues, type Use, usesOf } from "./curl-values";
import { type Purpose, PurposeFields } from "./purpose-fields";
import type { DialogProps } from "./use-import";
import { useCreateTool } from "./use-import";

const EXAMPLE = "curl https://api.example.com/orders/1042 -H 'Authorization: Bearer …'";

export function CurlDialog({ onClose }: DialogProps) {
  const [command, setCommand] = useState("");
  const [typed, setTyped] = useState<Partial<Purpose>>({});
  const [chosen, setChosen] = useState(new Map<string, Use>());
  const [picked, setPicked] = useState<string>();
  const settled = useDebounced(command);
  const secret = Object.fromEntries(
    [...chosen].flatMap(([input, use]) => (use === "model" ? [] : [[input, use === "secret"]])),
  );
  const {
    data: read,
    error,
    isPlaceholderData,
  } = useQuery(
    queries.imports.previewCurl.queryOptions({
      input: { command: settled, secret },
      enabled: settled.trim() !== "",
      placeholderData: keepPreviousData,
      retry: false,
    }),
  );
  const { baseUrl = "", auth, hasSecret } = read?.connection ?? {};
  const all = useConnections().data ?? [];
  const covering = all
    .filter((one) => read && pathThrough(one, baseUrl + read.path) !== undefined)
    .map(({ name }) => name);
  const newName = uniqueName(baseUrl.replace(/^.*\/\//, ""), (name) => all.some((one) => one.name === name));
  // The command's credentials may belong to another account, so a stored connection replaces them only if the user
  // picks it.
  const connection =
    picked && [newName, ...covering].includes(picked) ? picked : (!hasSecret && covering[0]) || newName;
  const purpose = { name: read?.name ?? "", description: "", tags: [], ...typed };
  const fill = read && usesOf(read, chosen).flatMap(({ input, use }) => (use === "model" ? input : []));
  const present = new Set(read && usesOf(read, chosen).map(({ input }) => input));
  const marks = Object.fromEntries(Object.entries(secret).filter(([input]) => present.has(input)));
  const create = useCreateTool(
    async () =>
      (await api.imports.curl({ ...purpose, name: purpose.name.trim(), command, connection, fill, secret: marks }))
        .tool,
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
      <Callout>{error?.message}</Callout>
      {read && (
        <>
          <CurlValues preview={read} chosen={chosen} isStored={connection !== newName} onChange={setChosen} />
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
