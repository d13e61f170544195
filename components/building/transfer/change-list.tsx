import clsx from "clsx";
import { useState } from "react";
import type { Outputs } from "@/lib/api/client";
import type { Change } from "@/lib/core/definitions/transfer";
import { Button } from "../../ui/button";
import { Disclosure } from "../../ui/layout";

const PAGE = 100;

/** With more changes than this, each starts collapsed. */
const MAX_EXPANDED = 10;

/** In display order: destructive changes come first. */
const LOOKS: Record<Change, string> = {
  delete: "text-failed",
  publish: "text-accent",
  update: "text-waiting",
  create: "text-good",
};

const LINE_LOOKS: Record<string, string> = {
  "+": "bg-good-soft text-good",
  "-": "bg-failed-soft text-failed",
  "~": "bg-waiting-soft text-waiting",
  "@": "text-muted",
};

const Diff = ({ text }: { text: string }) => (
  <div className="mb-1 overflow-hidden rounded-md border bg-sunken py-1 font-mono text-xs leading-5">
    {[...text.split("\n").entries()].map(([i, line]) => (
      <div key={i} className={clsx("px-2 whitespace-pre-wrap wrap-anywhere", LINE_LOOKS[line.charAt(0)])}>
        {line}
      </div>
    ))}
  </div>
);

type Props = Pick<Outputs["transfer"]["preview"], "changes"> & { collapsed?: boolean };

export function ChangeList({ changes, collapsed = changes.length > MAX_EXPANDED }: Props) {
  const [shown, setShown] = useState(PAGE);
  const sorted = Object.keys(LOOKS).flatMap((kind) => changes.filter(({ change }) => change === kind));
  return (
    <div className="flex max-h-[55vh] flex-col gap-1 overflow-y-auto">
      {sorted.slice(0, shown).map(({ change, subject, diff }) => (
        <Disclosure
          key={subject}
          open={!collapsed && change !== "delete"}
          label={
            <>
              <span className={clsx("w-12 shrink-0 capitalize", LOOKS[change])}>{change}</span>{" "}
              <bdi className="truncate text-ink">{subject}</bdi>
            </>
          }
        >
          <Diff text={diff} />
        </Disclosure>
      ))}
      {shown < changes.length && (
        <Button small className="w-fit" onClick={() => setShown(shown + PAGE)}>
          Show more
        </Button>
      )}
    </div>
  );
}
