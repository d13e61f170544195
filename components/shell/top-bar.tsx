"use client";

import clsx from "clsx";
import { SunMoon } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useTheme } from "next-themes";
import { WaitingCount } from "../approvals/waiting-count";
import { IconButton } from "../ui/button";
import { Logo } from "./logo";

const PLACES = [
  { label: "Agents", href: "/", section: /^\/($|agents)/ },
  { label: "Tools", href: "/tools", section: /^\/(tools|import)/ },
  { label: "Runs", href: "/runs", section: /^\/(runs|compare)/ },
  { label: "Approvals", href: "/approvals", section: /^\/approvals/ },
  { label: "Chat", href: "/chat", section: /^\/chat/ },
  { label: "Models", href: "/models", section: /^\/models/ },
  { label: "Connections", href: "/connections", section: /^\/connections/ },
  { label: "Settings", href: "/settings", section: /^\/settings/ },
];

export function TopBar() {
  const path = usePathname();
  const { resolvedTheme, setTheme } = useTheme();
  return (
    <header className="flex h-11 shrink-0 items-center gap-3 border-b bg-sunken ps-4 pe-2">
      <Link href="/" aria-label="Reins" className="flex shrink-0 items-center gap-2 font-semibold">
        <Logo /> <span className="me-2 max-sm:hidden">Reins</span>
      </Link>
      <nav
        aria-label="Main"
        className="flex flex-1 gap-0.5 overflow-x-auto [scrollbar-width:none] max-sm:mask-r-from-85% max-sm:pe-8"
      >
        {PLACES.map(({ label, href, section }) => (
          <Link
            key={href}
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
