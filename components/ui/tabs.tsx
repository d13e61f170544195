import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";

export type Tab = { label: string; badge?: number; content: ReactNode; keepMounted?: boolean };

type Props = { label: string; tabs: Tab[]; value?: string; onChange?(label: string): void; aside?: ReactNode };

/** Fills its parent. Each tab's content scrolls by itself. */
export function Tabs({ label, tabs, value, onChange, aside }: Props) {
  return (
    <Radix.Root
      value={value}
      defaultValue={tabs[0]?.label}
      onValueChange={onChange}
      className="flex h-full min-h-0 min-w-0 flex-1 flex-col"
    >
      <div className="flex h-10 shrink-0 items-center justify-between gap-2 border-b px-2">
        <Radix.List aria-label={label} className="flex h-full">
          {tabs.map((tab) => (
            <Radix.Trigger
              key={tab.label}
              value={tab.label}
              className="-mb-px flex items-center gap-1.5 border-b-2 border-transparent px-2 font-medium whitespace-nowrap text-muted hover:text-ink data-[state=active]:border-accent data-[state=active]:text-ink"
            >
              {tab.label}
              {Boolean(tab.badge) && (
                <span className="rounded-full bg-waiting-soft px-1.5 text-xs text-waiting">{tab.badge}</span>
              )}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {aside}
      </div>
      {tabs.map((tab) => (
        <Radix.Content
          key={tab.label}
          value={tab.label}
          forceMount={tab.keepMounted || undefined}
          className="relative min-h-0 flex-1 flex-col overflow-y-auto data-[state=active]:flex data-[state=inactive]:hidden"
        >
          {tab.content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
