import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type ReactNode, useRef } from "react";

export type Column<Row> = {
  title: string;
  /** Shown in place of the title. */
  header?: ReactNode;
  /** Width, alignment and when to hide it. */
  className?: string;
  cell(row: Row): ReactNode;
};

type Props<Row> = {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  keyOf(row: Row): string;
  footer?: ReactNode;
};

const ROW_HEIGHT = 40;

/** For a cell's link or button that should make its whole row clickable. */
export const ROW_LINK = "truncate text-start font-medium after:absolute after:inset-0";

/** Only the rows in view are rendered, so it can hold many thousands. */
export function Table<Row>({ label, rows, columns, keyOf, footer }: Props<Row>) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 15,
  });
  const visible = virtual.getVirtualItems();
  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto">
      <table
        aria-label={label}
        aria-rowcount={rows.length + 1}
        className="w-full table-fixed border-separate border-spacing-0"
      >
        <thead className="sticky top-0 z-10 bg-page">
          <tr>
            {columns.map(({ title, header = title, className }) => (
              <th
                key={title}
                className={clsx(
                  "h-8 border-b px-2 text-xs font-medium text-muted first:ps-4 last:pe-4",
                  !className?.includes("text-end") && "text-start",
                  className,
                )}
              >
                {header || <span className="sr-only">{title}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: visible[0]?.start ?? 0 }} />
          {visible.map(({ index }) => {
            const row = rows[index] as Row;
            return (
              <tr key={keyOf(row)} style={{ height: ROW_HEIGHT }} className="relative hover:bg-sunken">
                {columns.map(({ title, className, cell }) => (
                  <td key={title} className={clsx("truncate border-b px-2 first:ps-4 last:pe-4", className)}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            );
          })}
          <tr style={{ height: virtual.getTotalSize() - (visible.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
      {footer}
    </div>
  );
}
