"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Columns2, FlaskConical, Play, Plus } from "lucide-react";
import Link from "next/link";
import { useMemo, useState } from "react";
import { type Evaluation, hasPassed, type Outcome, tableOf } from "@/lib/core/evaluation";
import { AgentHeader } from "../agents/agent-header";
import { api, queries } from "../data/api";
import { pathTo } from "../data/paths";
import { useAction } from "../data/use-action";
import { useUrlState } from "../data/use-url-state";
import { Button, buttonClass } from "../ui/button";
import { FormDialog } from "../ui/dialog";
import { Field, Input, TextArea } from "../ui/field";
import { dollars, duration, moment } from "../ui/format";
import { Empty, Loaded } from "../ui/states";
import { type Column, ROW_LINK, Table } from "../ui/table";
import { PassRate } from "./pass-rate";
import { Progress } from "./progress";
import { TestPanel } from "./test-panel";
import { useEvaluations } from "./use-evaluation";
import { VariantsDialog } from "./variants-dialog";

const rateOf = (outcomes: Outcome[] = []) => ({ passed: outcomes.filter(hasPassed).length, total: outcomes.length });

function Totals({ evaluation: { variants, outcomes, createdAt } }: { evaluation: Evaluation }) {
  return (
    <dl aria-label="Totals" className="flex shrink-0 flex-wrap gap-x-10 gap-y-3 border-b px-4 py-3">
      {[...variants.entries()].map(([variant, { label }]) => {
        const own = outcomes.filter((outcome) => outcome.variant === variant);
        const cost = own.every((outcome) => outcome.cost !== undefined)
          ? own.reduce((sum, outcome) => sum + (outcome.cost ?? 0), 0)
          : undefined;
        return (
          <div key={variant}>
            <dt className="text-xs text-muted">
              {variants.length > 1 && `${variant + 1}. `}
              {label}
            </dt>
            <dd className="text-base font-semibold">
              {own.filter(hasPassed).length} of {own.length} passed
            </dd>
            <dd className="text-xs text-muted">
              {duration(own.reduce((sum, { ms }) => sum + ms, 0) / (own.length || 1))} each · cost {dollars(cost)} ·{" "}
              {moment(createdAt)}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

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
  const { latest, start, isBusy } = useEvaluations(agent, "tests");
  const results = useMemo(() => {
    if (!latest) return new Map<string, Outcome[][]>();
    const table = tableOf(latest);
    const byName = new Map(latest.cases.map(({ name }, index) => [name, table[index] ?? []]));
    // A result says nothing of a test that was edited or replaced since.
    for (const { name, updatedAt } of tests.data?.items ?? []) if (updatedAt > latest.createdAt) byName.delete(name);
    return byName;
  }, [latest, tests.data]);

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
                {latest && <Totals evaluation={latest} />}
                <Table label="Tests" rows={items} columns={columns} keyOf={({ name }) => name} />
              </div>
              {selected && (
                <TestPanel
                  key={selected}
                  agent={agent}
                  name={selected}
                  outcomes={results.get(selected)?.flat() ?? []}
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
