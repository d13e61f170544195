import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { asText, parseJson, tryParseJson } from "@/lib/core/json/json";
import { count } from "@/lib/core/text/words";
import { queries } from "../../../data/api";
import { FormDialog } from "../../../ui/dialog";
import { Checkbox } from "../../../ui/forms/field";
import { Callout } from "../../../ui/states";
import { JsonView } from "../../../ui/text/json-view";
import { expressionFor, fieldsOf, keptPathsOf, leavesOf, type ResponseField } from "./trim-fields";

function FieldCheckboxes({
  fields,
  kept,
  onChange,
}: {
  fields: ResponseField[];
  kept: Set<string>;
  onChange(kept: Set<string>): void;
}) {
  return (
    <ul>
      {fields.map((field) => {
        const leaves = leavesOf([field]);
        const toggle = (ticked: boolean) =>
          onChange(new Set(ticked ? [...kept, ...leaves] : [...kept].filter((leaf) => !leaves.includes(leaf))));
        return (
          <li key={field.path}>
            <div className="flex items-center gap-3">
              <Checkbox
                className="shrink-0 font-mono text-xs"
                value={leaves.some((leaf) => kept.has(leaf))}
                onChange={toggle}
              >
                {field.name}
              </Checkbox>
              {field.children.length === 0 && (
                <bdi className="truncate text-xs text-muted">{asText(field.example).slice(0, 100)}</bdi>
              )}
            </div>
            {field.children.length > 0 && (
              <div className="ms-1.5 border-s ps-4">
                <FieldCheckboxes fields={field.children} kept={kept} onChange={onChange} />
              </div>
            )}
          </li>
        );
      })}
    </ul>
  );
}

type Props = { response: string; trim?: string; onTrim(expression: string): void; onClose(): void };

/**
 * Builds the trim expression from checkboxes on a real response. The fields that the current `trim` keeps start
 * checked.
 */
export function TrimDialog({ response, trim, onTrim, onClose }: Props) {
  const value = useMemo(() => parseJson(response), [response]);
  const fields = useMemo(() => fieldsOf([value]), [value]);
  const present = useQuery(
    queries.previews.trim.queryOptions({ input: { expression: trim ?? "", text: response }, enabled: Boolean(trim) }),
  ).data?.text;
  const initial = useMemo(
    () => new Set(trim ? keptPathsOf(value, tryParseJson(present ?? "") ?? null) : leavesOf(fields)),
    [trim, value, present, fields],
  );
  const [ticked, setKept] = useState<Set<string>>();
  const kept = ticked ?? initial;
  const expression = expressionFor(value, kept);
  const { data } = useQuery(
    queries.previews.trim.queryOptions({ input: { expression, text: response }, placeholderData: keepPreviousData }),
  );
  return (
    <FormDialog
      wide
      title="Choose fields to keep"
      text="The model gets only these fields. Fewer fields cost less, and keep private data away from the model."
      submit="Keep these fields"
      disabled={kept.size === 0}
      onSubmit={() => {
        onTrim(expression);
        onClose();
      }}
      onClose={onClose}
    >
      <div className="grid gap-5 sm:grid-cols-2">
        <div className="max-h-96 min-w-0 overflow-y-auto">
          <FieldCheckboxes fields={fields} kept={kept} onChange={setKept} />
        </div>
        <section aria-label="Trimmed response" className="flex max-h-96 min-w-0 flex-col gap-2 overflow-y-auto">
          <Callout>{data?.problem}</Callout>
          {data?.text !== undefined && (
            <>
              <JsonView text={data.text} />
              <p className="text-xs text-muted">
                {count(data.text.length, "character")}, down from {response.length.toLocaleString("en")}
              </p>
            </>
          )}
        </section>
      </div>
    </FormDialog>
  );
}
