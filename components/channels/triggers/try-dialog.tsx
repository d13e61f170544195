import { useState } from "react";
import type { Trigger } from "@/lib/core/definitions/trigger";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import { CodeArea, Field } from "../../ui/field";

type Props = { agent: string; name: string; kind: Trigger["kind"]; onClose(): void };

export function TryDialog({ agent, name, kind, onClose }: Props) {
  const [body, setBody] = useState("");
  const start = useAction(() => api.triggers.try({ agent, name, body }), { inPlace: true, onDone: onClose });
  return (
    <FormDialog
      title={`Try ${name}`}
      text="This is a real run of the published version, with real tools."
      submit="Run now"
      action={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      {kind === "webhook" && (
        <Field label="Body" hint="JSON or text, as a sender would post it.">
          <CodeArea rows={5} value={body} onChange={setBody} />
        </Field>
      )}
    </FormDialog>
  );
}
