import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { count } from "@/lib/core/text/words";
import { api, queries } from "../data/api";
import { useAction } from "../data/use-action";
import { useProjects } from "../data/use-projects";
import { FormDialog } from "../ui/dialog";
import { Select } from "../ui/forms/field";
import { Section } from "../ui/layout";

const DAYS = [7, 30, 90, 365];

export function Retention() {
  const days = useQuery(queries.history.retention.queryOptions()).data?.days;
  const hasSeveral = useProjects().all.length > 1;
  const [proposed, setProposed] = useState<number>();
  const save = useAction(api.history.setRetention, { onDone: () => setProposed(undefined) });
  const options = [...new Set([...DAYS, ...(days ? [days] : [])])].map((each): [string, string] => [
    String(each),
    `For ${count(each, "day")}`,
  ]);
  return (
    <Section title="Run retention" text={hasSeveral ? "For all projects." : undefined}>
      <Select
        aria-label="How long runs are kept"
        className="max-w-48"
        value={String(days ?? "")}
        options={[["", "Forever"], ...options]}
        onChange={(chosen) => (chosen ? setProposed(Number(chosen)) : save.mutate({ days: null }))}
      />
      {proposed && (
        <FormDialog
          danger
          title={`Delete runs after ${count(proposed, "day")}?`}
          text={`Ended runs that are already older are deleted now${hasSeveral ? ", in every project" : ""}. This cannot be undone.`}
          submit="Delete older runs"
          action={save}
          onSubmit={() => save.mutate({ days: proposed })}
          onClose={() => setProposed(undefined)}
        />
      )}
    </Section>
  );
}
