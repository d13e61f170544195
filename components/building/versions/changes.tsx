import clsx from "clsx";
import { Bot, Wrench } from "lucide-react";
import { useState } from "react";
import type { Change } from "@/lib/core/definitions/version";
import { Button } from "../../ui/button";
import { Disclosure } from "../../ui/layout";
import { FieldDiff } from "./field-diff";

const SHOWN_AT_FIRST = 50;

const LOOKS = { added: "text-good", changed: "text-muted", removed: "text-failed" };

function ChangeView({ kind, name, change, fields, asks }: Change) {
  // An added or removed item is shown without diff marks, since every word would be marked.
  const shown =
    change === "changed"
      ? fields
      : fields.map(({ field, before, after = before }) => ({ field, before: after, after }));
  const Icon = kind === "agent" ? Bot : Wrench;
  return (
    <li className="border-b px-4 py-2">
      <Disclosure
        // An added or removed tool shows only its name until it is expanded.
        open={change === "changed" || kind === "agent"}
        label={
          <>
            <Icon role="img" aria-label={kind} />
            <bdi className="mx-0.5 truncate text-sm text-ink">{name}</bdi>
            <span className={clsx("font-normal", LOOKS[change])}>{change}</span>
            {asks !== undefined && (
              <span className={clsx("ms-1 rounded px-1.5", asks ? "bg-hover" : "bg-waiting-soft text-waiting")}>
                {asks ? "Now asks first" : "No longer asks first"}
              </span>
            )}
          </>
        }
      >
        <dl className="flex flex-col gap-2 pb-1 sm:ps-4.5">
          {shown.map((field) => (
            <FieldDiff key={field.field} {...field} />
          ))}
        </dl>
      </Disclosure>
    </li>
  );
}

export function Changes({ changes }: { changes: Change[] }) {
  const [all, setAll] = useState(false);
  const shown = all ? changes : changes.slice(0, SHOWN_AT_FIRST);
  return (
    <>
      <ul aria-label="Changes">
        {shown.map((change) => (
          <ChangeView key={`${change.kind}/${change.name}/${change.change}`} {...change} />
        ))}
      </ul>
      {shown.length < changes.length && (
        <Button className="m-4" onClick={() => setAll(true)}>
          Show all {changes.length.toLocaleString("en")} changes
        </Button>
      )}
    </>
  );
}
