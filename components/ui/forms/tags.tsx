import { X } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { hasTag, withoutTags, withTags } from "@/lib/core/definitions/tag-filter";
import { isComposing } from "./composition";
import { useFieldProps } from "./field";

export const Tag = ({ children }: { children: ReactNode }) => (
  <span className="inline-flex h-5 max-w-full shrink-0 items-center gap-1 rounded bg-hover px-1.5 text-xs whitespace-nowrap">
    {children}
  </span>
);

type Props = {
  value: string[] | undefined;
  suggestions?: string[];
  placeholder?: string;
  /** A comma is then part of the name, and only Enter or leaving the field ends it. */
  allowsCommas?: boolean;
  onChange(tags: string[]): void;
  /** Called while typing, with the tag that the text would become. */
  onTyping?(text: string): void;
};

const SEPARATOR = /[,，、،]/;

export function TagInput({
  value = [],
  suggestions = [],
  placeholder = "Add a tag",
  allowsCommas,
  onChange,
  onTyping,
}: Props) {
  const [text, setText] = useState("");
  const list = useId();
  const spelled = (tag: string) => suggestions.find((known) => hasTag([known], tag)) ?? tag;
  function type(typed: string, isFinished = false) {
    const parts = allowsCommas ? [typed] : typed.split(SEPARATOR);
    const rest = isFinished ? "" : (parts.pop() ?? "");
    const finished = parts.map((part) => part.trim()).filter(Boolean);
    if (finished.length > 0) onChange(withTags(value, finished.map(spelled)));
    setText(rest);
    onTyping?.(spelled(rest.trim()));
  }
  return (
    <div className="control flex flex-wrap items-center gap-1 px-1.5! py-1! -outline-offset-1 outline-accent has-[input:focus]:outline-2">
      {value.map((tag) => (
        <Tag key={tag}>
          <bdi className="truncate">{tag}</bdi>
          <button
            type="button"
            tabIndex={-1}
            aria-label={`Remove ${tag}`}
            onClick={() => onChange(withoutTags(value, [tag]))}
            className="text-muted hover:text-ink"
          >
            <X className="size-3!" />
          </button>
        </Tag>
      ))}
      <input
        {...useFieldProps()}
        dir="auto"
        list={list}
        autoComplete="off"
        value={text}
        placeholder={placeholder}
        onChange={(event) => type(event.target.value)}
        onBlur={() => type(text, true)}
        onKeyDown={(event) => {
          if (isComposing(event.nativeEvent)) return;
          if (event.key === "Backspace" && !text) onChange(value.slice(0, -1));
          if (event.key !== "Enter" || !text) return;
          event.preventDefault();
          type(text, true);
        }}
        className="w-20 flex-1 px-1 outline-none placeholder:text-muted/80"
      />
      <datalist id={list}>
        {withoutTags(suggestions, value)
          .slice(0, 200)
          .map((tag) => (
            <option key={tag} value={tag} />
          ))}
      </datalist>
    </div>
  );
}
