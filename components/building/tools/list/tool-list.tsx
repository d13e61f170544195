"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Hand, Pencil, Tags, Wrench } from "lucide-react";
import { useMemo, useState } from "react";
import { hasTag } from "@/lib/core/definitions/tag-filter";
import { count } from "@/lib/core/text/words";
import { queries, type ToolSummary } from "../../../data/api";
import { tagsOf, useTools } from "../../../data/lists";
import { pathTo } from "../../../data/paths";
import { useDebounced } from "../../../data/use-debounced";
import { useUrlState } from "../../../data/use-url-state";
import { Button, IconButton } from "../../../ui/button";
import { Checkbox, Select } from "../../../ui/forms/field";
import { Tag } from "../../../ui/forms/tags";
import { PageHeader, SearchBox } from "../../../ui/layout";
import { Link } from "../../../ui/navigation";
import { Empty, Loaded } from "../../../ui/states";
import { type Column, ROW_LINK, Table } from "../../../ui/table";
import { directionOf } from "../../../ui/text/direction";
import { DefinitionMenu } from "../../definitions/definition-menu";
import { iconOfKind } from "../actions/action-kinds";
import { AddTools } from "./add-tools";
import { BulkTagging } from "./bulk-tagging";
import { RenameTag } from "./rename-tag";

function NameCell({ name, kind }: ToolSummary) {
  const Icon = iconOfKind(kind);
  return (
    <span className="flex items-center gap-2">
      <Icon className="text-muted" />
      <Link href={pathTo.tool(name)} prefetch={false} className={ROW_LINK}>
        <bdi>{name}</bdi>
      </Link>
    </span>
  );
}

const COLUMNS: Column<ToolSummary>[] = [
  { title: "Name", className: "sm:w-[24%]", cell: (tool) => <NameCell {...tool} /> },
  {
    title: "Description",
    className: "text-muted max-sm:hidden",
    cell: ({ description }) => (
      <p dir={directionOf(description)} className="max-w-fit truncate">
        {description}
      </p>
    ),
  },
  {
    title: "Tags",
    className: "w-[18%] space-x-1 max-md:hidden",
    cell: ({ tags }) => tags.map((tag) => <Tag key={tag}>{tag}</Tag>),
  },
  {
    title: "Effect",
    className: "w-28 text-muted",
    cell: ({ asks, effect }) =>
      asks ? (
        <span className="flex items-center gap-1.5">
          <Hand /> Asks first
        </span>
      ) : effect === "read" ? (
        "Reads"
      ) : (
        "Changes"
      ),
  },
  { title: "Actions", header: "", className: "w-14", cell: ({ name }) => <DefinitionMenu kind="tool" name={name} /> },
];

export function ToolList() {
  const all = useTools();
  const [{ tag = "", search: linked }, setUrl] = useUrlState<"tag" | "search">();
  const [search, setSearch] = useState(linked ?? "");
  const query = useDebounced(search.trim(), 150);
  const found = useQuery(
    queries.tools.list.queryOptions({
      input: { search: query, limit: 500 },
      enabled: query !== "",
      placeholderData: keepPreviousData,
    }),
  );
  const [ticked, setTicked] = useState(new Set<string>());
  const [tagging, setTagging] = useState(false);
  const [renaming, setRenaming] = useState(false);

  const tags = useMemo(() => tagsOf(all.data), [all.data]);
  const knownTags = tags.map(({ tag }) => tag);
  const rows = ((query && found.data?.items) || all.data || []).filter((tool) => !tag || hasTag(tool.tags, tag));
  const chosen = rows.filter(({ name }) => ticked.has(name));
  const tick = (name: string, on: boolean) =>
    setTicked(new Set(on ? [...ticked, name] : [...ticked].filter((other) => other !== name)));
  const tickColumn: Column<ToolSummary> = {
    title: "Select",
    className: "w-10 text-clip!",
    header: (
      <Checkbox
        aria-label="Select all"
        value={chosen.length === rows.length}
        onChange={(on) => setTicked(new Set(on ? rows.map(({ name }) => name) : []))}
      />
    ),
    cell: ({ name }) => (
      <Checkbox
        aria-label={`Select ${name}`}
        className="relative z-1 align-middle"
        value={ticked.has(name)}
        onChange={(on) => tick(name, on)}
      />
    ),
  };

  return (
    <>
      <PageHeader
        title="Tools"
        beside={all.data && <span className="ms-1 text-muted">{rows.length.toLocaleString("en")}</span>}
      >
        {chosen.length > 0 && (
          <Button icon={Tags} onClick={() => setTagging(true)}>
            Tag {count(chosen.length, "tool")}
          </Button>
        )}
        <SearchBox
          label="Search tools"
          value={search}
          onChange={(text) => {
            setSearch(text);
            setUrl({ search: text });
          }}
        />
        <Select
          aria-label="Filter by tag"
          className="w-36!"
          value={tag}
          options={[["", "All tags"], ...tags.map(({ tag, count }): [string, string] => [tag, `${tag} (${count})`])]}
          onChange={(tag) => setUrl({ tag })}
        />
        {tag && <IconButton label="Rename this tag" icon={Pencil} onClick={() => setRenaming(true)} />}
        <AddTools />
      </PageHeader>
      <Loaded query={all}>
        {(tools) => {
          if (tools.length === 0)
            return (
              <Empty
                icon={Wrench}
                title="No tools yet"
                text="A tool is one thing that an agent may ask Reins to do, such as a call to your API."
              >
                <AddTools />
              </Empty>
            );
          if (rows.length > 0)
            return <Table label="Tools" rows={rows} columns={[tickColumn, ...COLUMNS]} keyOf={({ name }) => name} />;
          return (
            <Empty title="No tool matches">
              <Button
                onClick={() => {
                  setSearch("");
                  setUrl({ search: "", tag: "" });
                }}
              >
                Show all tools
              </Button>
            </Empty>
          );
        }}
      </Loaded>
      {renaming && (
        <RenameTag
          tag={tag}
          knownTags={knownTags}
          onDone={(tag) => {
            setRenaming(false);
            setUrl({ tag });
          }}
          onClose={() => setRenaming(false)}
        />
      )}
      {tagging && (
        <BulkTagging
          tools={chosen}
          knownTags={knownTags}
          onDone={() => {
            setTagging(false);
            setTicked(new Set());
          }}
          onClose={() => setTagging(false)}
        />
      )}
    </>
  );
}
