import { useQuery } from "@tanstack/react-query";
import { ArrowUp, X } from "lucide-react";
import type { ReactNode } from "react";
import { asText, type JsonObject } from "@/lib/core/json/json";
import { openSchemaOf } from "@/lib/core/tools/tool-rules";
import { queries } from "../../data/api";
import { SchemaForm } from "../../schema/schema-form";
import { IconButton } from "../../ui/button";
import { Field } from "../../ui/forms/field";
import { Picker } from "../../ui/forms/picker";
import { Disclosure } from "../../ui/layout";

/** The tool's input form, with every field optional. An empty field matches any value. */
export function InputPattern({
  tool,
  value = {},
  onChange,
}: {
  tool: string;
  value: JsonObject | undefined;
  onChange(value: JsonObject): void;
}) {
  const stored = useQuery(queries.tools.get.queryOptions({ input: { name: tool } })).data;
  return (
    <SchemaForm schema={{ ...(stored && openSchemaOf(stored)), required: [] }} value={value} onChange={onChange} />
  );
}

type Props<Entry> = {
  entries: Entry[];
  tools: { name: string }[];
  addLabel: string;
  inputsOf(entry: Entry): JsonObject | undefined;
  create(tool: string): Entry;
  onChange(entries: Entry[]): void;
  children(entry: Entry, set: (entry: Entry) => void): ReactNode;
};

/** An editable, ordered list of expected calls or mocks. Each entry matches calls of one tool. */
export function CallPatterns<Entry extends { tool: string }>({
  entries,
  tools,
  addLabel,
  inputsOf,
  create,
  onChange,
  children,
}: Props<Entry>) {
  return (
    <>
      <ol className="empty:hidden">
        {[...entries.entries()].map(([i, entry]) => {
          const inputs = Object.entries(inputsOf(entry) ?? {}).map(([input, value]) => `${input}: ${asText(value)}`);
          const label = (
            <>
              <bdi className="font-mono text-ink">{entry.tool}</bdi>
              <bdi className="ms-1 truncate pe-14 font-normal">{inputs.join(", ") || "any input"}</bdi>
            </>
          );
          return (
            <li key={i} className="relative border-t py-1.5 last:border-b">
              <Disclosure label={label}>
                <div className="mb-1.5 flex flex-col gap-3 ps-4.5">
                  {children(entry, (changed) => onChange(entries.with(i, changed)))}
                </div>
              </Disclosure>
              <div className="absolute top-1 right-0 flex">
                {i > 0 && (
                  <IconButton
                    small
                    label={`Move ${entry.tool} up`}
                    icon={ArrowUp}
                    onClick={() => onChange(entries.toSpliced(i - 1, 2, entry, entries[i - 1] as Entry))}
                  />
                )}
                <IconButton
                  small
                  label={`Remove ${entry.tool}`}
                  icon={X}
                  onClick={() => onChange(entries.toSpliced(i, 1))}
                />
              </div>
            </li>
          );
        })}
      </ol>
      <Field label={addLabel} className="max-w-64">
        <Picker
          value={undefined}
          options={tools}
          placeholder="Choose a tool"
          onChange={(tool) => onChange([...entries, create(tool)])}
        />
      </Field>
    </>
  );
}
