import { X } from "lucide-react";
import { explainMatch } from "@/lib/core/definitions/tag-filter";
import type { ToolSummary } from "../../data/api";
import { pathTo } from "../../data/paths";
import { Button, buttonClass, IconButton } from "../../ui/button";
import { Field, Select } from "../../ui/forms/field";
import { TagInput } from "../../ui/forms/tags";
import { Link } from "../../ui/navigation";
import { directionOf } from "../../ui/text/direction";
import { matchInWords, modeOf } from "../canvas/agent-graph";
import { addTag, remove } from "../canvas/gestures";
import type { InspectorProps } from "./agent-form";
import { MODE_LABELS } from "./filter-section";
import { ModelField } from "./role-section";

function ToolDetails({ tool, form, gestures }: InspectorProps & { tool: ToolSummary }) {
  const match = explainMatch(form.tags, tool.tags);
  const effect = tool.effect === "read" ? "It only reads" : "It changes something";
  return (
    <>
      <p dir={directionOf(tool.description)} className="line-clamp-4 text-muted">
        {tool.description}
      </p>
      <p>
        {matchInWords(match)}. {effect}, and {tool.asks ? "asks a person first" : "runs without asking"}.
      </p>
      <Field label="Tool tags">
        <TagInput
          value={tool.tags}
          onChange={(tags) =>
            gestures.perform(() => ({ label: `Changed the tags of ${tool.name}`, retag: [{ tool, tags }] }))
          }
        />
      </Field>
      <div className="flex gap-2">
        <Link href={pathTo.tool(tool.name)} className={buttonClass("plain", true)}>
          Edit the tool
        </Link>
        {match.reason === "matched" && (
          <Button
            small
            onClick={() => gestures.perform(() => remove(form.tags, { tags: [], tools: [tool], edges: [] }))}
          >
            Remove from this agent
          </Button>
        )}
      </div>
    </>
  );
}

function TagDetails({ tag, form, gestures }: InspectorProps & { tag: string }) {
  return (
    <>
      <Field label="Filter rule">
        <Select
          value={modeOf(form.tags, tag)}
          options={MODE_LABELS}
          onChange={(mode) => gestures.perform(() => addTag(form.tags, tag, mode))}
        />
      </Field>
      <div className="flex gap-2">
        <Link href={pathTo.tag(tag)} className={buttonClass("plain", true)}>
          Show tools with this tag
        </Link>
        <Button small onClick={() => gestures.perform(() => remove(form.tags, { tags: [tag], tools: [], edges: [] }))}>
          Remove from the filter
        </Button>
      </div>
    </>
  );
}

/** The node that is selected on the canvas. */
export function SelectionDetails(props: InspectorProps) {
  const { selected, tools, form, onSelect } = props;
  if (!selected) return null;
  const { kind, name, icon: Icon } = selected;
  const tool = kind === "tool" && tools.find((candidate) => candidate.name === name);
  const details =
    (tool && <ToolDetails {...props} tool={tool} />) ||
    (kind === "tag" && modeOf(form.tags, name) && <TagDetails {...props} tag={name} />) ||
    (kind === "model" && <ModelField {...props} />);
  if (!details) return null;
  return (
    <section aria-label="Selection" className="flex shrink-0 flex-col gap-2.5 border-b bg-sunken p-4 pt-2.5">
      <div className="flex items-center gap-2">
        <Icon className="text-muted" />
        <h2 className="flex-1 truncate font-semibold">
          <bdi>{kind === "model" ? form.model : name}</bdi>
        </h2>
        <IconButton
          small
          label="Close the selection"
          icon={X}
          className="-me-1.5"
          onClick={() => onSelect(undefined)}
        />
      </div>
      {details}
    </section>
  );
}
