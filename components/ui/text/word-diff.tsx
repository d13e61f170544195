import { type Change, diffWords } from "diff";
import { directionOf } from "./direction";

export const DiffParts = ({ parts }: { parts: Pick<Change, "value" | "added" | "removed">[] }) =>
  [...parts.entries()].map(([place, { value, added, removed }]) => {
    const Part = added ? "ins" : removed ? "del" : "span";
    const look = added ? "bg-good-soft text-good" : removed ? "bg-failed-soft text-failed" : undefined;
    return (
      <Part key={place} className={look}>
        {value}
      </Part>
    );
  });

export const WordDiff = ({ before, after }: { before: string; after: string }) => (
  <p dir={directionOf(after)} className="rounded-md border bg-sunken p-2.5 leading-relaxed whitespace-pre-wrap">
    <DiffParts parts={diffWords(before, after)} />
  </p>
);
