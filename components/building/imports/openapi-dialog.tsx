import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../data/api";
import { FormDialog } from "../../ui/dialog";
import { CodeArea, Field, FileInput, Input } from "../../ui/forms/field";
import { ImportProgress, OpenApiChoices } from "./openapi-choices";
import type { DialogProps } from "./use-import";

export function OpenApiDialog({ onClose }: DialogProps) {
  const [url, setUrl] = useState("");
  const [pasted, setPasted] = useState("");
  const [progress] = useState(() => String(Math.random()));
  const read = useMutation({
    async mutationFn(file?: File) {
      const given = file || pasted ? { document: (await file?.text()) ?? pasted } : { url: url.trim() };
      const preview = await api.imports.previewOpenApi({ ...given, progress });
      return { preview, source: { ...given, document: preview.document ?? given.document, progress } };
    },
  });
  if (read.data) return <OpenApiChoices {...read.data} onClose={onClose} />;
  return (
    <FormDialog
      title="Import from OpenAPI"
      text="Most APIs publish a description of themselves, also called Swagger. Each operation in it can become a tool."
      submit="Continue"
      disabled={!url && !pasted}
      action={read}
      aside={read.isPending && <ImportProgress id={progress} />}
      onSubmit={() => read.mutate(undefined)}
      onClose={onClose}
    >
      <Field label="Document address">
        <Input
          type="url"
          disabled={Boolean(pasted)}
          placeholder="https://api.example.com/openapi.json"
          value={url}
          onChange={setUrl}
        />
      </Field>
      <Field label="Or upload a file">
        <FileInput accept=".json,.yaml,.yml,.txt" onChange={read.mutate} />
      </Field>
      <Field label="Or paste the document">
        <CodeArea rows={3} value={pasted} onChange={setPasted} />
      </Field>
    </FormDialog>
  );
}
