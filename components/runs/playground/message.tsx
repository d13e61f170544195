import { CircleSlash } from "lucide-react";
import { Button } from "../../ui/button";
import { directionOf } from "../../ui/text/direction";

// Components shared by the playground and the chat page.

export const UserMessage = ({ children }: { children: string }) => (
  <p
    dir={directionOf(children)}
    className="ml-auto max-w-[88%] rounded-xl rounded-br-sm bg-accent-soft px-3 py-2 whitespace-pre-wrap wrap-anywhere"
  >
    {children}
  </p>
);

export const Stopped = () => (
  <p className="flex items-center gap-2 text-muted">
    <CircleSlash /> Stopped.
  </p>
);

type SuggestionsProps = { suggestions: string[]; disabled: boolean; onPick(suggestion: string): void };

export const Suggestions = ({ suggestions, disabled, onPick }: SuggestionsProps) =>
  suggestions.map((suggestion) => (
    <Button
      key={suggestion}
      dir={directionOf(suggestion)}
      disabled={disabled}
      className="w-full justify-start py-1.5 text-start font-normal"
      onClick={() => onPick(suggestion)}
    >
      {suggestion}
    </Button>
  ));
