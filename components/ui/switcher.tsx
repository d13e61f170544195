import clsx from "clsx";
import Link from "next/link";

export type View = { label: string; href: string; current: boolean };

/** Links to the views of one thing. */
export const Switcher = ({ label, views }: { label: string; views: View[] }) => (
  <nav aria-label={label} className="flex rounded-md bg-hover p-0.5 sm:ms-3">
    {views.map(({ label, href, current }) => (
      <Link
        key={label}
        href={href}
        prefetch={false}
        aria-current={current ? "page" : undefined}
        className={clsx(
          "flex h-6.5 items-center rounded px-2.5 text-xs font-medium whitespace-nowrap",
          current ? "bg-raised shadow-xs" : "text-muted hover:text-ink",
        )}
      >
        {label}
      </Link>
    ))}
  </nav>
);
