import clsx from "clsx";
import { diffLines, diffWordsWithSpace } from "diff";
import { useMemo } from "react";
import type { FieldChange } from "@/lib/core/definitions/version";
import { isObject, type Json, stringifyJson } from "@/lib/core/json/json";
import { wordsOf } from "@/lib/core/text/words";
import { DiffParts } from "../../ui/text/word-diff";

/** Above this many edits, both sides are shown in full, because a finer diff would freeze the page. */
const MAX_EDITS = 2000;

const CODE = ["action.code", "action.statement", "trim", "confirmWhen"];

const LABELS: Record<string, string> = {
  "tags.any": "Tools with any of",
  "tags.all": "Tools with all of",
  "tags.none": "Tools with none of",
  "action.kind": "Action",
  confirm: "Approval",
  confirmedBy: "Who confirms in a chat",
  confirmWhen: "Ask when",
  confirmTotals: "Running totals",
  approvers: "Who may approve",
  system: "Prompt",
  timeoutMs: "Timeout (ms)",
};

/** Labels for stored values that are unclear on their own. The key "undefined" is for a missing field. */
const MEANINGS: Record<string, Record<string, string>> = {
  confirm: { false: "Runs without asking", undefined: "Asks first, unless it only reads" },
  confirmedBy: { staff: "Staff", undefined: "Staff", visitor: "Staff, and the person in the chat" },
  effect: {
    read: "Only reads",
    repeatable: "Changes, and is safe to repeat",
    change: "Changes something",
    undefined: "Default for the action",
  },
  "action.writes": { true: "Yes", false: "No", undefined: "No" },
};

const labelOf = (field: string) => LABELS[field] ?? wordsOf(field.replace(/^action\./, "")).join(" ");

const isStructured = (value?: Json) => isObject(value) || (Array.isArray(value) && value.some(isObject));

function textOf(field: string, value?: Json): string {
  const meanings = MEANINGS[field];
  if (meanings && Object.hasOwn(meanings, String(value))) return meanings[String(value)] as string;
  if (value === undefined) return "";
  if (isStructured(value)) return `${stringifyJson(value, 2)}\n`;
  return Array.isArray(value) ? value.join(value.some((item) => /\s/.test(String(item))) ? "\n" : ", ") : String(value);
}

function partsOf(before: string, after: string, byLine: boolean, asOne: boolean) {
  if (before === after) return [{ value: after, removed: false, added: false }];
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ].filter(({ value }) => value);
  // A name or a number reads better whole than cut at its dots and hyphens.
  if (asOne || !/\s/.test(before + after)) return whole;
  const options = { maxEditLength: MAX_EDITS };
  return (byLine ? diffLines(before, after, options) : diffWordsWithSpace(before, after, options)) ?? whole;
}

export function FieldDiff({ field, before, after }: FieldChange) {
  const byLine = isStructured(before) || isStructured(after) || CODE.includes(field);
  const parts = useMemo(
    () => partsOf(textOf(field, before), textOf(field, after), byLine, field in MEANINGS),
    [field, before, after, byLine],
  );
  return (
    <div className="grid gap-x-4 gap-y-0.5 sm:grid-cols-[8.5rem_minmax(0,1fr)]">
      <dt className="text-muted first-letter:uppercase">{labelOf(field)}</dt>
      <dd
        dir={byLine ? "ltr" : "auto"}
        className={clsx(
          "whitespace-pre-wrap wrap-anywhere",
          byLine ? "rounded-md border bg-sunken py-1.5 font-mono text-xs *:block *:px-2.5" : "[&>del+ins]:ms-1",
        )}
      >
        <DiffParts parts={parts} />
      </dd>
    </div>
  );
}
