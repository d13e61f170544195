"use client";

import clsx from "clsx";
import { SunMoon } from "lucide-react";
import { usePathname } from "next/navigation";
import { useTheme } from "next-themes";
import { WaitingCount } from "../approvals/waiting-count";
import { useMe } from "../data/use-role";
import { IconButton } from "../ui/button";
import { Link } from "../ui/navigation";
import { reveal } from "../ui/switcher";
import { Logo } from "./logo";
import { placesFor } from "./places";
import { ProjectSwitcher } from "./project-switcher";

export function TopBar() {
  const path = usePathname();
  const { resolvedTheme, setTheme } = useTheme();
  const places = placesFor(useMe().data?.role);
  return (
    <header className="flex h-11 shrink-0 items-center gap-3 border-b bg-sunken ps-4 pe-2">
      <Link
        href={places[0]?.href ?? "/"}
        prefetch={false}
        aria-label="Reins"
        className="flex shrink-0 items-center gap-2 font-semibold"
      >
        <Logo /> <span className="me-2 max-sm:hidden">Reins</span>
      </Link>
      <ProjectSwitcher />
      <nav
        aria-label="Main"
        className="flex flex-1 gap-0.5 overflow-x-auto [scrollbar-width:none] max-sm:mask-r-from-85% max-sm:pe-8"
      >
        {places.map(({ label, href, section }) => (
          <Link
            key={href}
            ref={section.test(path) ? reveal : undefined}
            href={href}
            aria-current={section.test(path) ? "page" : undefined}
            className={clsx(
              "flex h-7 items-center rounded-md px-2.5 font-medium",
              section.test(path) ? "bg-hover" : "text-muted hover:text-ink",
            )}
          >
            {label}
            {href === "/approvals" && <WaitingCount />}
          </Link>
        ))}
      </nav>
      <IconButton
        label="Switch between light and dark"
        icon={SunMoon}
        onClick={() => setTheme(resolvedTheme === "dark" ? "light" : "dark")}
      />
    </header>
  );
}
