import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Play, Trash2, X } from "lucide-react";
import { useMemo, useState } from "react";
import type { Outputs } from "@/lib/api/client";
import { type CaseResult, type Evaluation, hasPassed } from "@/lib/core/evaluation";
import { DraftStatus } from "../../building/definitions/draft-status";
import { api, queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { refresh } from "../../data/refresh";
import { useAction } from "../../data/use-action";
import { useDraft } from "../../data/use-draft";
import { Button, IconButton } from "../../ui/button";
import { DeleteDialog } from "../../ui/dialog";
import { Section } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Callout, Loaded } from "../../ui/states";
import { TestForm } from "./test-form";

type StoredTest = Outputs["tests"]["get"];

type Props = {
  agent: string;
  name: string;
  results: CaseResult[];
  variants: Evaluation["variants"];
  onRun?(): void;
  onClose(): void;
};

const revisionOf = ({ name, revision, updatedAt, ...form }: StoredTest) => ({ form, revision, updatedAt });

function LastResult({ results, variants }: Pick<Props, "results" | "variants">) {
  const failures = new Map(
    results.filter((result) => !hasPassed(result)).map((result) => [`${result.variant}/${result.problems}`, result]),
  );
  const passed = results.find(hasPassed);
  const traceOf = ({ run }: CaseResult) =>
    run && (
      <Link href={pathTo.run(run)} className="link">
        See the run
      </Link>
    );
  if (results.length === 0) return null;
  return (
    <Section title="Last result">
      {[...failures].map(([key, result]) => (
        <Callout key={key}>
          {variants.length > 1 && <b className="block">{variants[result.variant]?.label}</b>}
          {result.problems.join("\n")} {traceOf(result)}
        </Callout>
      ))}
      {passed && (
        <p>
          {failures.size > 0 ? "Other runs passed" : "Passed"}
          {passed.judgedBy && `, with the rubric judged by the model ${passed.judgedBy}`}. {traceOf(passed)}
        </p>
      )}
    </Section>
  );
}

function Editor({ stored, agent, name, onRun, onClose, ...result }: Props & { stored: StoredTest }) {
  const client = useQueryClient();
  const draft = useDraft({
    key: `draft/test/${agent}/${name}`,
    stored: useMemo(() => revisionOf(stored), [stored]),
    fetch: () => api.tests.get({ agent, name }).then(revisionOf),
    put: (form, revision) =>
      api.tests.save({ agent, name, revision, ...form }).finally(() => void refresh(client, queries.tests.key())),
  });
  const [deleting, setDeleting] = useState(false);
  const remove = useAction(() => api.tests.remove({ agent, name }), {
    inPlace: true,
    onDone() {
      draft.discard();
      onClose();
    },
  });
  return (
    <>
      <div className="flex min-h-12 shrink-0 items-center gap-1.5 border-b ps-4 pe-2">
        <h2 className="flex-1 truncate font-semibold">
          <bdi>{name}</bdi>
        </h2>
        {draft.dirty && <Button onClick={draft.discard}>Discard</Button>}
        {draft.dirty && (
          <Button busy={draft.saving} onClick={draft.save}>
            Save
          </Button>
        )}
        <Button icon={Play} disabled={!onRun} onClick={async () => (await draft.save()) && onRun?.()}>
          {draft.dirty ? "Save and run" : "Run it"}
        </Button>
        <IconButton label="Delete the test" icon={Trash2} onClick={() => setDeleting(true)} />
        <IconButton label="Close the test" icon={X} onClick={onClose} />
      </div>
      <DraftStatus draft={draft} />
      <div className="relative overflow-y-auto">
        <LastResult {...result} />
        <TestForm agent={agent} test={draft.form} edit={draft.edit} />
      </div>
      {deleting && <DeleteDialog title={`Delete ${name}?`} action={remove} onClose={() => setDeleting(false)} />}
    </>
  );
}

export function TestPanel(props: Props) {
  const test = useQuery(queries.tests.get.queryOptions({ input: { agent: props.agent, name: props.name }, gcTime: 0 }));
  return (
    <section aria-label="Test" className="flex min-w-0 flex-1 flex-col lg:max-w-[46%] lg:border-s">
      <Loaded query={test}>{(stored) => <Editor stored={stored} {...props} />}</Loaded>
    </section>
  );
}
