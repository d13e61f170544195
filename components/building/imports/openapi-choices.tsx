import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Outputs } from "@/lib/api/client";
import { slugOf, uniqueName } from "@/lib/core/text/unique-name";
import { api, queries } from "../../data/api";
import { useConnections } from "../../data/lists";
import { FormDialog } from "../../ui/dialog";
import { Field, Select } from "../../ui/forms/field";
import { TagInput } from "../../ui/forms/tags";
import { Callout } from "../../ui/states";
import { ConnectionFields } from "../connections/connection-fields";
import { importLabel, OperationList, useChosen } from "./operation-list";
import { type DialogProps, useImport } from "./use-import";

export function ImportProgress({ id }: { id: string }) {
  const { done = 0, total = 0 } =
    useQuery(queries.imports.progress.queryOptions({ input: { id }, refetchInterval: 200, gcTime: 0 })).data ?? {};
  return (
    <span role="status" className="flex items-center gap-2 text-xs text-muted">
      <progress
        aria-label="Progress"
        className="w-28 accent-accent"
        max={total || 1}
        value={total ? done : undefined}
      />
      {total ? `Checked ${done} of ${total} operations` : "Reading the document…"}
    </span>
  );
}

type Props = DialogProps & {
  source: { document?: string; url?: string; progress: string };
  preview: Outputs["imports"]["previewOpenApi"];
};

const NEW = "";
const MAX_LABEL_LENGTH = 40;

export function OpenApiChoices({ source, preview: first, onClose }: Props) {
  const connections = useConnections();
  const existing = connections.data ?? [];
  const label = slugOf(first.title.slice(0, MAX_LABEL_LENGTH)).toLowerCase() || "api";
  const newName = uniqueName(label, (name) => existing.some((other) => other.name === name));
  const [connection, setConnection] = useState(first.importedThrough ?? NEW);
  const [draft, setDraft] = useState(first.connection);
  const [typedTags, setTags] = useState<string[]>();
  // A second API with the same title gets its own tag. Otherwise the first API's agents would gain its tools.
  const through = connection || newName;
  const tags = typedTags ?? [through.replace(/_\d+$/, "") === label ? through : label];
  // What counts as new or changed depends on the connection.
  const compare = useMutation({
    mutationFn: (name: string) => api.imports.previewOpenApi({ ...source, connection: name || newName }),
  });
  const preview = compare.data ?? first;
  const chosen = useChosen(preview.operations);

  async function connect(): Promise<string> {
    await api.connections.save({ ...draft, name: newName, revision: 0 });
    await connections.refetch();
    // If the import then fails, the next attempt uses this connection.
    setConnection(newName);
    return newName;
  }
  const run = useImport(
    async () =>
      api.imports.openApi({ ...source, connection: connection || (await connect()), tags, operations: chosen.names }),
    tags[0],
    onClose,
  );
  const options = existing.filter(({ kind }) => kind === "http").map(({ name }): [string, string] => [name, name]);
  return (
    <FormDialog
      wide
      title={first.title || "Import from OpenAPI"}
      text="Choose what agents may call. A few well-chosen tools work better than all of them."
      submit={importLabel(chosen)}
      disabled={chosen.names.length === 0 || compare.isPending}
      action={run}
      aside={(run.isPending || compare.isPending) && <ImportProgress id={source.progress} />}
      onSubmit={run.mutate}
      onClose={onClose}
    >
      <div className="grid gap-5 md:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="flex min-w-0 flex-col gap-3">
          <OperationList preview={preview} chosen={chosen} />
          <Field label="Tags" hint="Added to each tool, beside the document's own. An agent gets its tools by tag.">
            <TagInput value={tags} onChange={setTags} />
          </Field>
        </div>
        <div className="flex flex-col gap-3">
          <Field label="Connection">
            <Select
              value={connection}
              options={[[NEW, `New: ${newName}`], ...options]}
              onChange={(name) => {
                setConnection(name);
                compare.mutate(name);
              }}
            />
          </Field>
          {connection === NEW && <ConnectionFields value={draft} onChange={setDraft} />}
        </div>
      </div>
      <Callout>{compare.error?.message}</Callout>
    </FormDialog>
  );
}
