import clsx from "clsx";
import { ChevronRight, Search } from "lucide-react";
import { type ReactNode, useState, useSyncExternalStore } from "react";
import { Separator } from "react-resizable-panels";
import { Input } from "./forms/field";
import { Link } from "./navigation";

type HeaderProps = {
  parent?: { label: string; href: string };
  title: string;
  beside?: ReactNode;
  /** Links to the page's views. They get their own line, except on a wide screen. */
  views?: ReactNode;
  children?: ReactNode;
};

export function PageHeader({ parent, title, beside, views, children }: HeaderProps) {
  return (
    <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b px-4 py-1.5">
      {parent && (
        <Link href={parent.href} className="flex items-center gap-1.5 text-muted hover:text-ink max-sm:hidden">
          {parent.label} <ChevronRight />
        </Link>
      )}
      <h1 className="min-w-0 truncate text-[15px] font-semibold">
        <bdi>{title}</bdi>
      </h1>
      {beside}
      {views && <div className="flex min-w-0 max-xl:order-last max-xl:w-full xl:ms-3 *:ms-0!">{views}</div>}
      <div className="ms-auto flex flex-wrap items-center justify-end gap-1.5">{children}</div>
    </div>
  );
}

type SectionProps = { title: string; text?: string; aside?: ReactNode; className?: string; children?: ReactNode };

export function Section({ title, text, aside, className, children }: SectionProps) {
  return (
    <section aria-label={title} className={clsx("flex min-w-0 flex-col gap-3 border-b p-4 last:border-b-0", className)}>
      <div className="flex min-h-5 items-start justify-between gap-3">
        <div className="flex flex-wrap items-baseline gap-x-2.5">
          <h2 className="font-semibold">{title}</h2>
          {text && <p className="text-xs text-muted">{text}</p>}
        </div>
        {aside && <div className="-my-1 flex shrink-0 gap-1">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** Its content is rendered only once it is open, so it may be large. */
export function Disclosure({
  label,
  open: initially = false,
  children,
}: {
  label: ReactNode;
  open?: boolean;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(initially);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)} className="min-w-0">
      <summary className="flex min-h-6 w-fit max-w-full list-none items-center gap-1 text-xs font-medium text-muted hover:text-ink">
        <ChevronRight className={open ? "rotate-90" : ""} /> {label}
      </summary>
      {open && <div className="mt-2 flex flex-col gap-3">{children}</div>}
    </details>
  );
}

export function SearchBox({
  label,
  value,
  onChange,
  className = "w-44 sm:w-56",
}: {
  label: string;
  value: string | undefined;
  onChange(text: string): void;
  className?: string;
}) {
  return (
    <div className={clsx("relative", className)}>
      <Search className="absolute top-2.25 left-2.5 text-muted" />
      <Input type="search" aria-label={label} placeholder={label} value={value} onChange={onChange} className="pl-8!" />
    </div>
  );
}

export const Divider = () => (
  <Separator className="w-px bg-line outline-none focus-visible:bg-accent data-[separator=active]:bg-accent data-[separator=hover]:bg-accent" />
);

const NARROW = "(max-width: 959px)";

function onResize(notify: () => void) {
  const media = matchMedia(NARROW);
  media.addEventListener("change", notify);
  return () => media.removeEventListener("change", notify);
}

/** Whether the screen is too narrow for panes side by side. */
export const useIsNarrow = (): boolean =>
  useSyncExternalStore(
    onResize,
    () => matchMedia(NARROW).matches,
    () => false,
  );
