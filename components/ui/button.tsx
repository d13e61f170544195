import clsx from "clsx";
import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { toast } from "sonner";

/** A page on a plain-http address has no `navigator.clipboard`, but may still copy by the older command. */
async function copyText(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const focused = document.activeElement as HTMLElement | null;
  const holder = Object.assign(document.createElement("textarea"), { value: text, className: "sr-only" });
  // A dialog traps the focus, so the textarea must be inside it.
  (focused?.closest("[role=dialog]") ?? document.body).append(holder);
  holder.focus({ preventScroll: true });
  holder.select();
  const copied = document.execCommand("copy");
  focused?.focus();
  holder.remove();
  if (!copied) throw new Error("The browser refused to copy.");
}

const LOOKS = {
  primary: "bg-accent text-on-accent enabled:hover:opacity-90",
  plain: "border border-edge/70 bg-raised hover:bg-hover",
  quiet: "text-muted hover:bg-hover hover:text-ink",
  danger: "bg-failed text-on-accent enabled:hover:opacity-90",
};

type Props = ComponentProps<"button"> & {
  look?: keyof typeof LOOKS;
  icon?: LucideIcon;
  small?: boolean;
  busy?: boolean;
};

export const buttonClass = (look: keyof typeof LOOKS = "plain", small = false) =>
  clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium disabled:opacity-50",
    small ? "min-h-6.5 px-2 text-xs" : "min-h-8 px-3",
    LOOKS[look],
  );

export function Button({ look, icon: Icon, small, busy, disabled, className, children, ...props }: Props) {
  return (
    <button type="button" disabled={disabled || busy} className={clsx(buttonClass(look, small), className)} {...props}>
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  look = "quiet",
  small,
  className,
  ...props
}: Props & { label: string; icon: LucideIcon }) {
  return (
    <Button
      aria-label={label}
      title={label}
      look={look}
      small={small}
      className={clsx("px-0!", small ? "w-6.5" : "w-8", className)}
      {...props}
    />
  );
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [copied, setCopied] = useState<string>();
  return (
    <Button
      small
      look="quiet"
      icon={copied === text ? Check : Copy}
      onClick={() =>
        copyText(text).then(
          () => setCopied(text),
          () => toast.error("The browser did not allow copying. Select the text, and copy it yourself."),
        )
      }
    >
      {label}
    </Button>
  );
}
