import { listed } from "@/lib/core/text/words";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/states";

type Props = {
  draft: { error?: string; clashes: PropertyKey[]; save(): unknown; resolveConflicts(keep: "mine" | "theirs"): void };
};

const inWords = (field: PropertyKey) => String(field).replace(/Text$/, "").replace(/[A-Z]/g, " $&").toLowerCase();

/** Says why a draft is not saved, and offers a fix. */
export function DraftStatus({ draft }: Props) {
  if (draft.clashes.length > 0) {
    const actions = (
      <>
        <Button small onClick={() => draft.resolveConflicts("mine")}>
          Keep mine
        </Button>
        <Button small onClick={() => draft.resolveConflicts("theirs")}>
          Use theirs
        </Button>
      </>
    );
    return (
      <Callout tone="waiting" className="rounded-none border-b px-4" actions={actions}>
        The {listed(draft.clashes.map(inWords))} changed elsewhere while you were editing. Their other changes are
        merged with yours.
      </Callout>
    );
  }
  return (
    <Callout
      className="rounded-none border-b px-4"
      actions={
        <Button small onClick={draft.save}>
          Try again
        </Button>
      }
    >
      {draft.error && `Not saved. ${draft.error}`}
    </Callout>
  );
}
