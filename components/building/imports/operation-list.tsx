import { useState } from "react";
import type { Outputs } from "@/lib/api/client";
import { asText } from "@/lib/core/json/json";
import { count } from "@/lib/core/text/words";
import { Checkbox } from "../../ui/forms/field";
import { Disclosure, SearchBox } from "../../ui/layout";
import { Callout } from "../../ui/states";
import { WordDiff } from "../../ui/text/word-diff";

export type Preview = Omit<Outputs["imports"]["previewMcp"], "digest">;
type Operation = Preview["operations"][number];

/** With more than this, groups start closed. */
const FEW = 25;

/**
 * The selected operations. A first import selects all. A later one selects only changed ones, so nothing new is added
 * unnoticed.
 */
export function useChosen(operations: Operation[] = []) {
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const isFirst = operations.every(({ status }) => status === "new");
  const has = ({ operation, status }: Operation) => ticks[`:${operation}`] ?? (isFirst || status === "changed");
  return {
    names: operations.filter(has).map(({ operation }) => operation),
    has,
    set: (some: Operation[], ticked: boolean) =>
      setTicks({ ...ticks, ...Object.fromEntries(some.map(({ operation }) => [`:${operation}`, ticked])) }),
  };
}

type Chosen = ReturnType<typeof useChosen>;

export const importLabel = ({ names }: Chosen) => `Import ${count(names.length, "tool")}`;

function Row({ one, chosen, marksNew }: { one: Operation; chosen: Chosen; marksNew: boolean }) {
  const { name, operation, description, status, changes, asks } = one;
  const marks = [
    status === "changed" && "Changed",
    status === "unchanged" && "Up to date",
    status === "new" && marksNew && "New",
    asks && "Asks first",
  ];
  return (
    <li className="min-w-0">
      <div className="flex items-center gap-3">
        <Checkbox
          title={operation}
          className="max-w-[60%] shrink-0"
          value={chosen.has(one)}
          onChange={(ticked) => chosen.set([one], ticked)}
        >
          <bdi className="truncate font-mono text-xs">{name}</bdi>
        </Checkbox>
        <bdi title={description} className="flex-1 truncate text-xs text-muted">
          {description}
        </bdi>
        <span className={`shrink-0 text-xs ${status === "changed" ? "text-waiting" : "text-muted"}`}>
          {marks.filter(Boolean).join(" · ")}
        </span>
      </div>
      {changes.map(({ path, before = "", after = "", kept }) => (
        <div key={path.join()} className="ms-5.5 mb-2 text-xs wrap-anywhere">
          <p className="mb-1 text-muted">
            {path
              .filter((key) => key !== "properties")
              .join(" › ")
              .replace("inputSchema", "inputs")}
            {kept && ": you edited this too, and your version stays"}
          </p>
          <WordDiff before={asText(before)} after={asText(after)} />
        </div>
      ))}
    </li>
  );
}

/** A source's tool candidates, grouped by tag, with what changed since the last import. */
export function OperationList({
  preview: { operations, skipped, removed },
  chosen,
}: {
  preview: Preview;
  chosen: Chosen;
}) {
  const [search, setSearch] = useState("");
  const shown = operations.filter((one) =>
    `${one.name} ${one.operation} ${one.tags} ${one.description}`.toLowerCase().includes(search.toLowerCase()),
  );
  const tagOf = ({ tags }: Operation) => tags[0] ?? "Tools";
  const marksNew = operations.some(({ status }) => status !== "new");
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <Checkbox className="ps-3" value={shown.every(chosen.has)} onChange={(ticked) => chosen.set(shown, ticked)}>
          All {shown.length}
        </Checkbox>
        <SearchBox label="Filter" value={search} onChange={setSearch} />
      </div>
      <div className="max-h-[36vh] divide-y overflow-y-auto rounded-md border">
        {[...new Set(shown.map(tagOf))].map((tag) => {
          const group = shown.filter((one) => tagOf(one) === tag);
          const open = shown.length <= FEW || group.some(({ status }) => status === "changed");
          return (
            <div key={`${tag} ${open}`} className="grid grid-cols-[auto_1fr] items-start gap-1 px-3 py-1.5">
              <Checkbox
                aria-label={`All of ${tag}`}
                value={group.every(chosen.has)}
                onChange={(ticked) => chosen.set(group, ticked)}
              />
              <Disclosure
                open={open}
                label={
                  <>
                    <bdi className="text-ink">{tag}</bdi> {group.filter(chosen.has).length} of {group.length}
                  </>
                }
              >
                <ul className="-mt-1.5">
                  {group.map((one) => (
                    <Row key={one.operation} one={one} chosen={chosen} marksNew={marksNew} />
                  ))}
                </ul>
              </Disclosure>
            </div>
          );
        })}
      </div>
      {skipped.length > 0 && (
        <Disclosure open={operations.length === 0 || marksNew} label={`${skipped.length} cannot be imported`}>
          <ul className="max-h-40 space-y-1 overflow-y-auto text-xs wrap-anywhere">
            {skipped.map(({ operation, reason }) => (
              <li key={operation}>
                <span className="font-mono">{operation}</span> <span className="text-muted">{reason}</span>
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
      <Callout tone="waiting">
        {removed.length > 0 && `The source no longer has ${removed.join(", ")}. No tool is deleted automatically.`}
      </Callout>
    </>
  );
}
