import type { UseQueryResult } from "@tanstack/react-query";
import { type LucideIcon, Plus } from "lucide-react";
import { type ComponentType, type ReactNode, useState } from "react";
import { useCan } from "../../data/use-role";
import { type Shared, SharedTag } from "../../projects/shared-tag";
import { Button } from "../../ui/button";
import { PageHeader, SearchBox } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { type Column, ROW_LINK, Table } from "../../ui/table";
import { DefinitionMenu } from "./definition-menu";

export type EditorProps<Stored> = { stored?: Stored; onSaved?(name: string): void; onClose(): void };

type Props<Stored> = {
  kind: "model" | "connection";
  title: string;
  icon: LucideIcon;
  purpose: string;
  query: UseQueryResult<Stored[]>;
  columns: Column<Stored>[];
  editor: ComponentType<EditorProps<Stored>>;
  actions?: ReactNode;
};

/** A page of definitions that are small enough to be edited in a dialog. */
export function DefinitionList<Stored extends { name: string; shared?: Shared }>({
  kind,
  title,
  icon,
  purpose,
  query,
  columns,
  editor: Editor,
  actions,
}: Props<Stored>) {
  const [search, setSearch] = useState("");
  const [editing, setEditing] = useState<{ stored?: Stored }>();
  const edits = useCan("admin");
  const mayChange = ({ shared }: Stored) => edits && shared !== "by-another";
  const add = edits && (
    <Button look="primary" icon={Plus} onClick={() => setEditing({})}>
      New {kind}
    </Button>
  );
  const allColumns: Column<Stored>[] = [
    {
      title: "Name",
      cell: (stored) => (
        <div className="flex items-center gap-2">
          {mayChange(stored) ? (
            <button type="button" className={ROW_LINK} onClick={() => setEditing({ stored })}>
              <bdi>{stored.name}</bdi>
            </button>
          ) : (
            <bdi className="truncate font-medium">{stored.name}</bdi>
          )}
          <SharedTag shared={stored.shared} />
        </div>
      ),
    },
    ...columns,
    {
      title: "Actions",
      header: "",
      className: "w-14",
      cell: (stored) => mayChange(stored) && <DefinitionMenu kind={kind} name={stored.name} />,
    },
  ];
  return (
    <>
      <PageHeader title={title} beside={<p className="ms-1 text-muted max-lg:hidden">{purpose}</p>}>
        <SearchBox label={`Search ${kind}s`} value={search} onChange={setSearch} className="w-44" />
        {actions}
        {add || <span className="text-xs text-muted">Only admins can change these.</span>}
      </PageHeader>
      <Loaded query={query}>
        {(all) => {
          const rows = all.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));
          if (rows.length === 0)
            return (
              <Empty icon={icon} title={search ? `No ${kind} matches` : `No ${kind}s yet`} text={purpose}>
                {add}
              </Empty>
            );
          return <Table label={title} rows={rows} columns={allColumns} keyOf={({ name }) => name} />;
        }}
      </Loaded>
      {editing && <Editor stored={editing.stored} onClose={() => setEditing(undefined)} />}
    </>
  );
}
