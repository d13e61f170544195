import clsx from "clsx";
import { useState } from "react";
import { Button } from "../button";

const SHOWN_AT_FIRST = 20_000;

const TYPESCRIPT_TOKEN = /("(?:[^"\\\n]|\\.)*"|\/\/.*|^type\b)/m;

// Splitting on a group leaves the matches at the odd places.
const highlighted = (source: string) =>
  [...source.split(TYPESCRIPT_TOKEN).entries()].map(([place, token]) => {
    if (place % 2 === 0) return token;
    const className = token.startsWith("//") ? "text-muted" : token === "type" ? "text-accent" : "text-good";
    return (
      // Each token has its own direction. Otherwise neighbouring Arabic strings would swap places and quotes.
      <span key={place} dir="ltr" className={className}>
        {token}
      </span>
    );
  });

/** Prompts have no indentation, to save tokens. This adds it with CSS. */
function indented(source: string) {
  let depth = 0;
  return [...source.split("\n").entries()].map(([place, line]) => {
    const code = line.replace(new RegExp(TYPESCRIPT_TOKEN, "g"), "").trim();
    if (code.startsWith("}")) depth--;
    const style = { paddingLeft: `${2 * depth + 3}ch`, textIndent: "-3ch" };
    if (code.endsWith("{")) depth++;
    return (
      <span key={place} style={style} className="block">
        {highlighted(line)}
        {"\n"}
      </span>
    );
  });
}

/** Text exactly as it is. A long one is shown in part until more is asked for. */
export function Code({ text, typescript, className }: { text: string; typescript?: boolean; className?: string }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? text : text.slice(0, SHOWN_AT_FIRST);
  return (
    <div className={clsx("min-w-0 rounded-md border bg-sunken p-2.5", className)}>
      <pre
        className={clsx(
          "font-mono text-xs leading-relaxed whitespace-pre-wrap wrap-anywhere",
          !typescript && "[unicode-bidi:plaintext]",
        )}
      >
        {typescript ? indented(shown) : shown}
      </pre>
      {shown !== text && (
        <Button small className="mt-2" onClick={() => setWhole(true)}>
          Show all {text.length.toLocaleString("en")} characters
        </Button>
      )}
    </div>
  );
}
