import clsx from "clsx";
import { Link } from "./navigation";

export type View = { label: string; href: string; current: boolean };

/** As a `ref`, scrolls the current link of a row into view. */
export function reveal(link: HTMLElement | null): void {
  const row = link?.parentElement;
  if (!row) return;
  row.scrollLeft +=
    link.getBoundingClientRect().x - row.getBoundingClientRect().x - (row.clientWidth - link.clientWidth) / 2;
}

/** Links to the views of one thing. Where they do not fit, they scroll. */
export const Switcher = ({ label, views }: { label: string; views: View[] }) => (
  <nav
    aria-label={label}
    className="flex max-w-full overflow-x-auto rounded-md bg-hover p-0.5 [scrollbar-width:none] sm:ms-3"
  >
    {views.map(({ label, href, current }) => (
      <Link
        key={label}
        ref={current ? reveal : undefined}
        href={href}
        prefetch={false}
        aria-current={current ? "page" : undefined}
        className={clsx(
          "flex h-6.5 items-center rounded px-2.5 text-xs font-medium whitespace-nowrap -outline-offset-2",
          current ? "bg-raised shadow-xs" : "text-muted hover:text-ink",
        )}
      >
        {label}
      </Link>
    ))}
  </nav>
);
