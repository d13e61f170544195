import type { Test } from "@/lib/core/definitions/test";
import { Button } from "../ui/button";
import { directionOf } from "../ui/direction";
import { Disclosure } from "../ui/layout";

/** The conversation that a test continues. */
export const History = ({ turns, onClear }: { turns: NonNullable<Test["history"]>; onClear(): void }) => (
  <div className="col-span-full grid grid-cols-[1fr_auto] items-start gap-2">
    <Disclosure label="Conversation history">
      <ol className="flex flex-col gap-2">
        {[...turns.entries()].map(([index, turn]) => (
          <li key={index}>
            <p className="text-xs text-muted">
              {turn.role === "user" ? "User" : "Agent"}
              {"calls" in turn && turn.calls && `, after calling ${turn.calls.map(({ tool }) => tool).join(", ")}`}
            </p>
            <p dir={directionOf(turn.text)} className="whitespace-pre-wrap wrap-anywhere">
              {turn.text}
            </p>
          </li>
        ))}
      </ol>
    </Disclosure>
    <Button small onClick={onClear}>
      Clear history
    </Button>
  </div>
);
