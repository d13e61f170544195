import { Cpu, GripVertical, type LucideIcon, Tag } from "lucide-react";
import { useMemo, useState } from "react";
import type { TagFilter } from "@/lib/core/definitions/agent";
import { matches } from "@/lib/core/definitions/tag-filter";
import { count } from "@/lib/core/text/words";
import type { ToolSummary } from "../../data/api";
import { tagsOf, useModels } from "../../data/lists";
import { SearchBox } from "../../ui/layout";
import { iconOfKind } from "../tools/actions/action-kinds";
import { modeOf } from "./agent-graph";

export const DRAG_TYPE = "application/x-reins-palette";

export type PaletteItem = { kind: "tag" | "tool" | "model"; name: string };

type Entry = PaletteItem & { icon: LucideIcon; detail: string };

const PER_GROUP = 40;

type Props = { tools: ToolSummary[]; filter: TagFilter; model: string; onAdd(item: PaletteItem): void };

/** What the agent does not have yet. An entry is dragged onto the canvas, or clicked. */
export function Palette({ tools, filter, model, onAdd }: Props) {
  const [search, setSearch] = useState("");
  const models = useModels().data ?? [];
  const tags = useMemo(() => tagsOf(tools), [tools]);
  const groups: Record<string, Entry[]> = {
    Tags: tags
      .filter(({ tag }) => !modeOf(filter, tag))
      .map(({ tag, count: n }) => ({ kind: "tag", name: tag, icon: Tag, detail: count(n, "tool") })),
    Tools: tools
      .filter((tool) => !matches(filter, tool.tags))
      .map(({ name, kind, description }) => ({ kind: "tool", name, icon: iconOfKind(kind), detail: description })),
    Models: models
      .filter(({ name }) => name !== model)
      .map(({ name, model: id, shared }) => ({
        kind: "model",
        name,
        icon: Cpu,
        detail: shared ? `Shared · ${id}` : id,
      })),
  };
  const found = Object.entries(groups)
    .map(([title, entries]) => ({
      title,
      entries: entries.filter(({ name, detail }) =>
        `${name} ${detail}`.toLowerCase().includes(search.trim().toLowerCase()),
      ),
    }))
    .filter(({ entries }) => entries.length > 0);

  return (
    <section aria-label="Palette" className="floating nokey nowheel flex max-h-[min(26rem,55vh)] w-60 flex-col">
      <div className="p-2">
        <SearchBox label="Search the palette" className="w-full" value={search} onChange={setSearch} />
      </div>
      <div className="overflow-y-auto px-1 pb-1">
        {found.length === 0 && <p className="p-3 text-muted">Nothing more to add{search && " by that name"}.</p>}
        {found.map(({ title, entries }) => (
          <div key={title}>
            <h3 className="px-2 pt-1.5 pb-0.5 text-xs text-muted">{title}</h3>
            {entries.slice(0, PER_GROUP).map(({ kind, name, icon: Icon, detail }) => (
              <button
                key={name}
                type="button"
                draggable
                title={detail}
                onDragStart={(event) => event.dataTransfer.setData(DRAG_TYPE, JSON.stringify({ kind, name }))}
                onClick={() => onAdd({ kind, name })}
                className="group flex h-7 w-full cursor-grab! items-center gap-2 rounded px-2 hover:bg-hover"
              >
                <Icon className="text-muted" />
                <span className="sr-only">Add the {kind} </span>
                <bdi className="truncate">{name}</bdi>
                <span className="ms-auto shrink-0 text-xs text-muted">{kind === "tag" && detail}</span>
                <GripVertical className="text-edge" />
              </button>
            ))}
            {entries.length > PER_GROUP && (
              <p className="px-2 py-1 text-xs text-muted">Search to see {entries.length - PER_GROUP} more.</p>
            )}
          </div>
        ))}
      </div>
    </section>
  );
}
