import { useQueryClient } from "@tanstack/react-query";
import { Rocket } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { count } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { refresh } from "../../data/refresh";
import { useAction } from "../../data/use-action";
import { Button } from "../../ui/button";
import { Input } from "../../ui/forms/field";
import { Callout } from "../../ui/states";
import type { Diff } from "./use-versions";

export function PublishForm({ agent, diff: { to, tests, warnings } }: { agent: string; diff: Diff }) {
  const client = useQueryClient();
  const [note, setNote] = useState("");
  const publish = useAction(() => api.versions.publish({ name: agent, note, digest: to.digest }), {
    inPlace: true,
    onDone({ version }) {
      setNote("");
      toast(`Callers now get version ${version}.`);
    },
  });
  const failing = tests.filter(({ after }) => after && after.passed < after.total).length;
  return (
    <form
      className="flex flex-col gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        // The draft may have changed since this diff was loaded, so an error reloads the diff.
        publish.mutate(undefined, { onError: () => refresh(client) });
      }}
    >
      <div className="flex gap-2">
        <Input aria-label="Note" placeholder="What changed, and why" maxLength={2000} value={note} onChange={setNote} />
        <Button type="submit" look="primary" icon={Rocket} busy={publish.isPending}>
          Publish
        </Button>
      </div>
      <Callout tone="waiting">{failing > 0 && `The draft fails ${count(failing, "test")}.`}</Callout>
      <Callout tone="waiting">{warnings.join("\n")}</Callout>
      <Callout>{publish.error?.message}</Callout>
    </form>
  );
}
