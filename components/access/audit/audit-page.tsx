"use client";

import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import type { Outputs } from "@/lib/api/client";
import { api, queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { cleared, filterOf, useUrlState } from "../../data/use-url-state";
import { FilterBar, TimeFilters, TypedFilter, withValue } from "../../runs/list/filter-controls";
import { Button, buttonClass } from "../../ui/button";
import { formatTime } from "../../ui/format";
import { Field, Select } from "../../ui/forms/field";
import { Link } from "../../ui/navigation";
import { Empty, Loaded } from "../../ui/states";
import { TeamHeader } from "../people/team-header";
import { type Entry, sentenceOf } from "./sentences";

const KEYS = ["actorId", "action", "target", "from", "to"] as const;

const AREAS = {
  "": "Everything",
  versions: "Publishing",
  "runs.decide": "Decisions",
  agents: "Agents",
  tools: "Tools",
  tags: "Renamed tags",
  imports: "Imports",
  transfer: "Applied files",
  tests: "Tests",
  triggers: "Triggers",
  chatLinks: "Chat links",
  models: "Models",
  connections: "Connections",
  people: "People",
  keys: "Keys",
  history: "Deleting runs",
};

/** When two actors have the same name, adds the email address or the start of the key's id. */
function labelsOf(actors: Outputs["audit"]["actors"]["items"]): Map<string, string> {
  const isShared = (name: string) => actors.filter((actor) => actor.name === name).length > 1;
  return new Map(
    actors.map(({ id, name, email }) => [
      id,
      isShared(name) ? `${name} (${email ?? id.replace(":", " ").slice(0, 12)})` : name,
    ]),
  );
}

/** An agent is saved at every pause in typing, so consecutive identical edits are merged into one line. */
function linesOf(entries: Entry[]) {
  const lines: (Entry & { sentence: string; times: number })[] = [];
  for (const entry of entries) {
    const [last, sentence] = [lines.at(-1), sentenceOf(entry)];
    const repeats = last?.actorId === entry.actorId && last.sentence === sentence && entry.action.endsWith(".save");
    if (repeats && Date.parse(last.at) - Date.parse(entry.at) < 3_600_000) last.times++;
    else lines.push({ ...entry, sentence, times: 1 });
  }
  return lines;
}

function Line({ at, actor, actorEmail, action, details, sentence, times }: ReturnType<typeof linesOf>[number]) {
  return (
    <li className="flex gap-x-4 border-b px-4 py-2 max-sm:flex-col">
      <time dateTime={at} title={at} className="w-36 shrink-0 text-muted max-sm:text-xs">
        {formatTime(at)}
      </time>
      <p className="min-w-0 wrap-anywhere">
        <bdi title={actorEmail} className="font-medium">
          {actor}
        </bdi>{" "}
        {sentence}
        {times > 1 && <span className="text-muted">, {times} times</span>}
        {action.startsWith("runs.") && (
          <Link href={pathTo.run(String(details.id))} prefetch={false} className="link ms-2 text-xs whitespace-nowrap">
            Open the run
          </Link>
        )}
      </p>
    </li>
  );
}

export function AuditPage() {
  const [params, change] = useUrlState<(typeof KEYS)[number]>();
  const filter = filterOf(params, KEYS);
  const clear = Object.keys(filter).length > 0 ? () => change(cleared(KEYS)) : undefined;
  const actors = labelsOf(useQuery(queries.audit.actors.queryOptions()).data?.items ?? []);
  const log = useInfiniteQuery({
    queryKey: ["audit", filter],
    queryFn: ({ pageParam: cursor }) => api.audit.list({ ...filter, cursor, limit: 200 }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <TeamHeader view="Audit log" />
      <FilterBar onClear={clear}>
        <Field label="Actor" className="w-40">
          <Select
            value={params.actorId}
            options={withValue([["", "Anyone"], ...actors], params.actorId)}
            onChange={(actorId) => change({ actorId })}
          />
        </Field>
        <Field label="Action" className="w-34">
          <Select
            value={params.action}
            options={withValue(Object.entries(AREAS), params.action)}
            onChange={(action) => change({ action })}
          />
        </Field>
        <Field label="Target" className="w-52">
          <TypedFilter placeholder="Exact name" value={params.target} onChange={(target) => change({ target })} />
        </Field>
        <TimeFilters {...params} change={change} />
      </FilterBar>
      <Loaded query={log}>
        {({ pages }) => {
          const lines = linesOf(pages.flatMap(({ items }) => items));
          if (lines.length === 0)
            return clear ? (
              <Empty title="No entry matches">
                <Button onClick={clear}>Show everything</Button>
              </Empty>
            ) : (
              <Empty icon={ScrollText} title="Nothing yet" text="Edits, publishing and decisions are recorded here.">
                <Link href="/" className={buttonClass("primary")}>
                  Open the agents
                </Link>
              </Empty>
            );
          return (
            <div className="overflow-y-auto">
              <ol aria-label="Audit log">
                {lines.map((line) => (
                  <Line key={line.id} {...line} actor={actors.get(line.actorId) ?? line.actor} />
                ))}
              </ol>
              {log.hasNextPage && (
                <div className="p-3 text-center">
                  <Button busy={log.isFetchingNextPage} onClick={() => log.fetchNextPage()}>
                    Show older entries
                  </Button>
                </div>
              )}
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
