import { Sparkles, Upload, X } from "lucide-react";
import { useRef, useState } from "react";
import { toast } from "sonner";
import type { ChoiceQuestion } from "@/lib/core/definitions/test";
import type { Evaluation } from "@/lib/core/evaluation";
import { count } from "@/lib/core/text/words";
import { api } from "../../data/api";
import { base64Of } from "../../data/base64";
import { useAgentTools, useRealModels } from "../../data/lists";
import { useAction } from "../../data/use-action";
import { Button, IconButton } from "../../ui/button";
import { Input, Select } from "../../ui/forms/field";
import { Menu } from "../../ui/menu";
import { Callout, Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/table";
import { nameOf } from "./cells";

type Props = { agent: string; items: ChoiceQuestion[]; revision: number; latest?: Evaluation };

export function QuestionList({ agent, items, revision, latest }: Props) {
  const tools = useAgentTools(agent).map(({ name }) => name);
  const models = useRealModels();
  const file = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [expected, setExpected] = useState("");
  const replace = useAction((changed: ChoiceQuestion[]) => api.questions.save({ agent, items: changed, revision }));
  const add = useAction(
    async (find: () => Promise<{ items: ChoiceQuestion[] }>) => {
      const added = (await find()).items;
      // A question that is already in the list gets the new expected tool.
      const all = new Map([...items, ...added].map((question) => [question.text, question]));
      await api.questions.save({ agent, items: [...all.values()], revision });
      if (added.length > 1) toast(`Added ${count(all.size - items.length, "question")}.`);
      else setText("");
    },
    { inPlace: true },
  );

  const picks = new Map(latest?.outcomes.map((result) => [latest.cases[result.case]?.name, result.picked]));
  const optionsFor = (current?: string | null): [string, string][] => [
    ["", nameOf(null)],
    ...[...new Set([...tools, ...(current ? [current] : [])])].map((name): [string, string] => [name, name]),
  ];
  const columns: Column<ChoiceQuestion>[] = [
    {
      title: "Question",
      cell(question) {
        const picked = picks.get(question.text);
        return (
          <>
            <p title={question.text} className="flex items-center gap-1.5">
              <bdi className="truncate">{question.text}</bdi>
              {question.draftedBy && (
                <Sparkles role="img" aria-label={`Drafted by ${question.draftedBy}`} className="size-3! text-muted" />
              )}
            </p>
            {picked !== undefined && picked !== question.expected && (
              <p className="-mt-0.5 truncate text-[11px] text-failed">The model picked {nameOf(picked)}</p>
            )}
          </>
        );
      },
    },
    {
      title: "Expected tool",
      className: "w-[34%]",
      cell: (question) => (
        <Select
          aria-label={`Expected for ${question.text}`}
          disabled={replace.isPending}
          className="min-h-7! border-transparent bg-transparent py-0.5! font-mono text-xs hover:border-edge"
          value={question.expected ?? ""}
          options={optionsFor(question.expected)}
          onChange={(tool) =>
            replace.mutate(items.map((each) => (each === question ? { ...each, expected: tool || null } : each)))
          }
        />
      ),
    },
    {
      title: "Remove",
      header: "",
      className: "w-12 text-clip!",
      cell: (question) => (
        <IconButton
          small
          label={`Remove ${question.text}`}
          icon={X}
          disabled={replace.isPending}
          onClick={() => replace.mutate(items.filter((each) => each !== question))}
        />
      ),
    },
  ];

  return (
    <section aria-label="Questions" className="flex min-h-96 min-w-0 flex-col lg:min-h-0">
      <div className="flex flex-col gap-2.5 border-b p-4">
        <div className="flex flex-wrap items-center gap-1">
          <h2 className="font-semibold">{count(items.length, "question")}</h2>
          {items.some(({ draftedBy }) => draftedBy) && (
            <p className="ms-2 flex items-center gap-1 text-xs text-muted">
              <Sparkles className="size-3!" /> drafted by a model
            </p>
          )}
          <Button
            small
            look="quiet"
            icon={Upload}
            className="ms-auto"
            title="A CSV, XLSX or JSON Lines file with the columns question and expected"
            onClick={() => file.current?.click()}
          >
            From a file
          </Button>
          {models.length > 0 && (
            <Menu
              label="Models"
              trigger={
                <Button small look="quiet" icon={Sparkles} busy={add.isPending}>
                  Generate
                </Button>
              }
              items={models.map((model) => ({
                label: `With ${model}`,
                icon: Sparkles,
                onSelect: () => add.mutate(() => api.questions.draft({ agent, model })),
              }))}
            />
          )}
          <input
            ref={file}
            hidden
            type="file"
            aria-label="File of questions"
            onChange={({ target }) => {
              const [chosen] = target.files ?? [];
              if (chosen)
                add.mutate(async () =>
                  api.questions.read({ agent, file: chosen.name, content: await base64Of(chosen) }),
                );
              target.value = "";
            }}
          />
        </div>
        <form
          className="flex gap-2 max-sm:flex-wrap"
          onSubmit={(event) => {
            event.preventDefault();
            add.mutate(async () => ({ items: [{ text: text.trim(), expected: expected || null }] }));
          }}
        >
          <Input
            required
            aria-label="New question"
            placeholder="Something that a user might ask"
            value={text}
            onChange={setText}
          />
          <Select
            aria-label="Expected tool"
            className="w-44! shrink-0 font-mono text-xs"
            value={expected}
            options={optionsFor()}
            onChange={setExpected}
          />
          <Button type="submit" disabled={add.isPending}>
            Add
          </Button>
        </form>
        <Callout>{add.error?.message}</Callout>
      </div>
      {items.length > 0 ? (
        <Table
          label="Questions"
          rows={items}
          columns={columns}
          keyOf={(question) => `${question.text}/${question.expected}`}
        />
      ) : (
        <Empty
          title="No questions yet"
          text="Type a question above, or upload a CSV, XLSX or JSON Lines file with the columns question and expected."
        />
      )}
    </section>
  );
}
