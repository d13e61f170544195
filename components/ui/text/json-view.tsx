import { ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { asText, isObject, type Json, type JsonObject, stringifyJson, tryParseJson } from "@/lib/core/json/json";
import { count } from "@/lib/core/text/words";
import { Button, CopyButton } from "../button";
import { Code } from "./code";

const ROWS_AT_A_TIME = 30;
const OPEN_DEPTH = 2;
const MAX_COLUMNS = 40;
/** A table may always have this many columns, however many of its cells are empty. */
const FEW_COLUMNS = 7;
const MAX_TEXT = 2000;
const MAX_TEXT_IN_A_CELL = 120;

const isLeaf = (value: Json) => typeof value !== "object" || value === null || Object.keys(value).length === 0;
const fitsALine = (value: Json) => isLeaf(value) || (Array.isArray(value) && value.length <= 8 && value.every(isLeaf));

function Line({ value, length = MAX_TEXT }: { value: Json; length?: number }) {
  const [limit, setLimit] = useState(length);
  const text = Array.isArray(value) && value.length > 0 ? value.map(asText).join(", ") : asText(value) || '""';
  const isText = [value].flat().some((item) => typeof item === "string" && item !== "");
  return (
    <bdi className={isText ? "whitespace-pre-wrap" : "font-mono text-xs text-accent"}>
      {text.slice(0, limit)}
      {text.length > limit && (
        <button type="button" className="link text-xs" onClick={() => setLimit(limit * 20)}>
          …more
        </button>
      )}
    </bdi>
  );
}

function useFirst<Item>(items: Item[]): [Item[], ReactNode] {
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const more = items.length > limit && (
    <Button small look="quiet" className="w-fit" onClick={() => setLimit(limit * 5)}>
      {(items.length - limit).toLocaleString("en")} more…
    </Button>
  );
  return [items.slice(0, limit), more];
}

/** The columns of a list whose rows are alike. Other lists would make a table that is mostly empty. */
function columnsOf(value: Json): string[] | undefined {
  if (!Array.isArray(value) || !value.every(isObject)) return undefined;
  const cells = value.flatMap(Object.keys);
  const columns = [...new Set(cells)];
  if (columns.length <= FEW_COLUMNS && value.every((row) => Object.values(row).every(fitsALine))) return columns;
  const alike = value.length > 1 && cells.length >= (value.length * columns.length) / 2;
  return alike && columns.length <= MAX_COLUMNS ? columns : undefined;
}

function Cell({ value }: { value: Json }) {
  return (
    <div className="w-max max-w-80">
      {fitsALine(value) ? (
        <Line value={value} length={MAX_TEXT_IN_A_CELL} />
      ) : (
        <Branch value={value} depth={OPEN_DEPTH} />
      )}
    </div>
  );
}

function Rows({ rows, columns }: { rows: JsonObject[]; columns: string[] }) {
  const [shown, more] = useFirst(rows);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, which must be possible by keyboard. */}
      <div tabIndex={0} className="max-h-112 overflow-auto">
        <table aria-label={count(rows.length, "row")} className="w-full wrap-break-word">
          <thead className="sticky top-0 bg-sunken">
            <tr>
              {columns.map((column) => (
                <th key={column} scope="col" className="pe-4 pb-1 text-start text-xs font-normal text-muted">
                  <bdi>{column}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...shown.entries()].map(([i, row]) => (
              <tr key={i} className="border-t align-top">
                {columns.map((column) => (
                  <td key={column} className="py-1 pe-4">
                    {Object.hasOwn(row, column) && <Cell value={row[column] as Json} />}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}

function Branch({ name, value, depth }: { name?: string; value: Json; depth: number }) {
  const [open, setOpen] = useState(depth < OPEN_DEPTH);
  return (
    <div className="col-span-2 min-w-0">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="-ms-0.5 flex items-center gap-0.5 text-muted hover:text-ink"
      >
        <ChevronRight className={open ? "rotate-90" : ""} />
        {name !== undefined && <bdi className="me-1">{name}</bdi>}
        <span className="text-xs">
          {count(Object.keys(value ?? {}).length, Array.isArray(value) ? "item" : "field")}
        </span>
      </button>
      {open && (
        <div className="ms-1 mt-0.5 border-s ps-3">
          <Tree value={value} depth={depth + 1} />
        </div>
      )}
    </div>
  );
}

function Fields({ value, depth }: { value: Json; depth: number }) {
  const [shown, more] = useFirst(Object.entries(value as JsonObject));
  return (
    <div className="grid grid-cols-[fit-content(45%)_minmax(0,1fr)] items-baseline gap-x-4 gap-y-1">
      {shown.map(([name, item]) =>
        fitsALine(item) ? (
          <div key={name} className="contents">
            <bdi className="text-muted wrap-break-word">{name}</bdi>
            <div className="wrap-anywhere">
              <Line value={item} />
            </div>
          </div>
        ) : (
          <Branch key={name} name={name} value={item} depth={depth} />
        ),
      )}
      {more}
    </div>
  );
}

function Tree({ value, depth }: { value: Json; depth: number }) {
  const columns = useMemo(() => columnsOf(value), [value]);
  if (fitsALine(value)) return <Line value={value} />;
  return columns ? <Rows rows={value as JsonObject[]} columns={columns} /> : <Fields value={value} depth={depth} />;
}

/** JSON as a tree or table, with the raw text a click away. Other text is shown as it is. */
export function JsonView({ text }: { text: string }) {
  const value = useMemo(() => tryParseJson(text), [text]);
  const [raw, setRaw] = useState(false);
  if (typeof value !== "object" || value === null) return <Code text={text} />;
  return (
    <div className="group/data relative min-w-0">
      {raw ? (
        <Code text={text} />
      ) : (
        <div className="rounded-md border bg-sunken p-2.5">
          <Tree value={value} depth={0} />
        </div>
      )}
      <div className="absolute top-1.5 right-1.5 flex rounded-md border bg-raised opacity-0 group-focus-within/data:opacity-100 group-hover/data:opacity-100 pointer-coarse:opacity-100">
        <Button small look="quiet" onClick={() => setRaw(!raw)}>
          {raw ? "Tree" : "Raw"}
        </Button>
        <CopyButton text={text} />
      </div>
    </div>
  );
}

export const ValueView = ({ value }: { value: unknown }) => (
  <JsonView text={typeof value === "string" ? value : stringifyJson(value, 2)} />
);
