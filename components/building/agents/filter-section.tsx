import { Hand } from "lucide-react";
import { useMemo } from "react";
import { matches } from "@/lib/core/definitions/tag-filter";
import { count } from "@/lib/core/text/words";
import { tagsOf } from "../../data/lists";
import { pathTo } from "../../data/paths";
import { Field } from "../../ui/forms/field";
import { TagInput } from "../../ui/forms/tags";
import { Section } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { MODES, type Mode } from "../canvas/agent-graph";
import { setTags } from "../canvas/gestures";
import type { InspectorProps } from "./agent-form";

export const MODE_LABELS: Record<Mode, string> = {
  any: "Any of these tags",
  all: "All of these tags",
  none: "None of these tags",
};

const LISTED = 12;

export function FilterSection({ form, filter, tools, gestures, onTyping }: InspectorProps) {
  const known = useMemo(() => tagsOf(tools).map(({ tag }) => tag), [tools]);
  const matched = useMemo(() => tools.filter((tool) => matches(filter, tool.tags)), [tools, filter]);
  return (
    <Section title="Tools" text="The agent can call tools that have:">
      {MODES.map((mode) => (
        <Field key={mode} label={MODE_LABELS[mode]}>
          <TagInput
            value={form.tags[mode]}
            suggestions={known}
            onChange={(tags) => gestures.perform(() => setTags(form.tags, mode, tags))}
            onTyping={(text) => onTyping({ mode, text })}
          />
        </Field>
      ))}
      <div>
        <p role="status" className="mb-1 text-xs text-muted">
          {count(matched.length, "tool")} matched
        </p>
        <ul aria-label="Matched tools">
          {matched.slice(0, LISTED).map(({ name, asks }) => (
            <li key={name} className="flex h-6 items-center gap-2">
              <Link href={pathTo.tool(name)} prefetch={false} className="truncate font-mono text-xs hover:text-accent">
                <bdi>{name}</bdi>
              </Link>
              {asks && <Hand role="img" aria-label="Asks first" className="text-muted" />}
            </li>
          ))}
        </ul>
        {matched.length > LISTED && (
          <p className="text-xs text-muted">and {(matched.length - LISTED).toLocaleString("en")} more</p>
        )}
      </div>
    </Section>
  );
}
