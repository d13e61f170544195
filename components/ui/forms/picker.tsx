import { Command } from "cmdk";
import { Check, ChevronDown, Plus } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { stayOpenWhileComposing } from "./composition";
import { useFieldProps } from "./field";

export type PickerProps = {
  value: string | undefined;
  options: { name: string; detail?: string; mark?: ReactNode }[];
  placeholder: string;
  /** Entries below the options, such as one that creates a new option. */
  actions?: { label: string; onSelect(): void }[];
  onChange(name: string): void;
};

const ITEM = "flex min-h-8 cursor-pointer items-center gap-2 rounded px-2 data-[selected=true]:bg-hover";

/** A searchable drop-down. */
export function Picker({ value, options, placeholder, actions = [], onChange }: PickerProps) {
  const [open, setOpen] = useState(false);
  const choose = (act: () => void) => () => {
    setOpen(false);
    act();
  };
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger
        {...useFieldProps()}
        className="control flex items-center justify-between gap-2 pe-2! text-start"
      >
        <bdi className={value ? "truncate" : "text-muted"}>{value || placeholder}</bdi>
        <ChevronDown className="text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          onEscapeKeyDown={stayOpenWhileComposing}
          align="start"
          sideOffset={4}
          aria-label={placeholder}
          className="floating nokey z-50 w-(--radix-popover-trigger-width) min-w-64"
        >
          <Command label="Search">
            <Command.Input
              dir="auto"
              placeholder="Search…"
              className="h-9 w-full border-b px-3 outline-none placeholder:text-muted"
            />
            <Command.List className="max-h-72 overflow-y-auto p-1">
              {options.map(({ name, detail, mark }) => (
                <Command.Item key={name} value={name} onSelect={choose(() => onChange(name))} className={ITEM}>
                  <Check className={name === value ? "" : "invisible"} />
                  <bdi className="max-w-[80%] shrink-0 truncate">{name}</bdi>
                  {mark}
                  <span className="ms-auto truncate text-xs text-muted">{detail}</span>
                </Command.Item>
              ))}
              {actions.map(({ label, onSelect }) => (
                <Command.Item key={label} forceMount onSelect={choose(onSelect)} className={`${ITEM} text-accent`}>
                  <Plus /> {label}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
