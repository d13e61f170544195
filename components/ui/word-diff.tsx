import { diffWords } from "diff";

export function WordDiff({ before, after }: { before: string; after: string }) {
  return (
    <p dir="auto" className="rounded-md border bg-sunken p-2.5 leading-relaxed whitespace-pre-wrap">
      {[...diffWords(before, after).entries()].map(([i, { value, added, removed }]) => {
        if (added)
          return (
            <ins key={i} className="bg-good-soft text-good">
              {value}
            </ins>
          );
        return removed ? (
          <del key={i} className="bg-failed-soft text-failed">
            {value}
          </del>
        ) : (
          value
        );
      })}
    </p>
  );
}
