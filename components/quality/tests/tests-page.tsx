"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Columns2, FlaskConical, Play, Plus } from "lucide-react";
import { useMemo, useState } from "react";
import { type CaseResult, hasPassed } from "@/lib/core/evaluation";
import { AgentHeader } from "../../building/agents/agent-header";
import { api, queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { useUrlState } from "../../data/use-url-state";
import { Button, buttonClass } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Field, Input, TextArea } from "../../ui/forms/field";
import { Link } from "../../ui/navigation";
import { Empty, Loaded } from "../../ui/states";
import { type Column, ROW_LINK, Table } from "../../ui/table";
import { Outdated, Progress } from "../progress";
import { useEvaluations } from "../use-evaluation";
import { PassRate } from "./pass-rate";
import { resultsOf } from "./results";
import { TestPanel } from "./test-panel";
import { Totals } from "./totals";
import { VariantsDialog } from "./variants-dialog";

const rateOf = (caseResults: CaseResult[] = []) => ({
  passed: caseResults.filter(hasPassed).length,
  total: caseResults.length,
});

function NewTest({ agent, onCreated, onClose }: { agent: string; onCreated(name: string): void; onClose(): void }) {
  const [name, setName] = useState("");
  const [input, setInput] = useState("");
  const create = useAction(() => api.tests.save({ agent, name: name.trim(), input, revision: 0 }), {
    inPlace: true,
    onDone(test) {
      onCreated(test.name);
      onClose();
    },
  });
  return (
    <FormDialog
      title="New test"
      text="It is quicker to open a run and keep that as a test, with its results already recorded."
      submit="Create test"
      action={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label="Name">
        <Input required value={name} onChange={setName} />
      </Field>
      <Field label="Message">
        <TextArea required value={input} onChange={setInput} />
      </Field>
    </FormDialog>
  );
}

export function TestsPage({ name: agent }: { name: string }) {
  const tests = useQuery(queries.tests.list.queryOptions({ input: { agent, limit: 10_000 } }));
  const [{ test: selected }, setUrl] = useUrlState<"test">();
  const [dialog, setDialog] = useState<"new" | "variants">();
  const { latest, earlier, start, isBusy } = useEvaluations(agent, "tests", tests.data?.items.length);
  const results = useMemo(
    () => resultsOf(tests.data?.items ?? [], latest ? [latest, ...earlier] : []),
    [latest, earlier, tests.data],
  );

  const variants = latest?.variants ?? [];
  const columns: Column<{ name: string }>[] = [
    {
      title: "Test",
      cell: ({ name }) => (
        <button
          type="button"
          aria-current={name === selected}
          className={clsx(ROW_LINK, "max-w-full", name === selected && "text-accent")}
          onClick={() => setUrl({ test: name })}
        >
          <bdi>{name}</bdi>
        </button>
      ),
    },
    ...(variants.length > 1 ? [...variants.keys()] : [0]).map((variant) => ({
      title: variants.length > 1 ? `Variant ${variant + 1}` : "Result",
      className: "w-28",
      cell: ({ name }: { name: string }) => <PassRate {...rateOf(results.get(name)?.[variant])} />,
    })),
  ];
  const none = !tests.data?.items.length;
  return (
    <>
      <AgentHeader name={agent} view="Tests">
        <Button icon={Plus} onClick={() => setDialog("new")}>
          New test
        </Button>
        <Button icon={Columns2} disabled={none || isBusy} onClick={() => setDialog("variants")}>
          Compare
        </Button>
        <Button look="primary" icon={Play} disabled={none} busy={isBusy} onClick={() => start({})}>
          Run all
        </Button>
      </AgentHeader>
      {latest && <Progress evaluation={latest} />}
      {latest?.outdated && <Outdated what="the agent or its tools have" />}
      <Loaded query={tests}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty
              icon={FlaskConical}
              title="No tests yet"
              text="Open a run that went well and keep it as a test. Its results become mocks, so the test never changes anything."
            >
              <Link href={pathTo.runs({ agent })} className={buttonClass("primary")}>
                Find a run
              </Link>
            </Empty>
          ) : (
            <div className="flex min-h-0 flex-1">
              <div className={clsx("flex min-w-0 flex-1 flex-col", selected && "max-lg:hidden")}>
                {latest && <Totals evaluation={latest} results={results} tests={items.length} />}
                <Table label="Tests" rows={items} columns={columns} keyOf={({ name }) => name} />
              </div>
              {selected && (
                <TestPanel
                  key={selected}
                  agent={agent}
                  name={selected}
                  results={results.get(selected)?.flat() ?? []}
                  variants={variants}
                  onRun={isBusy ? undefined : () => start({ tests: [selected] })}
                  onClose={() => setUrl({ test: "" })}
                />
              )}
            </div>
          )
        }
      </Loaded>
      {dialog === "new" && (
        <NewTest agent={agent} onCreated={(test) => setUrl({ test })} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "variants" && <VariantsDialog agent={agent} onRun={start} onClose={() => setDialog(undefined)} />}
    </>
  );
}
