import { listed } from "@/lib/core/phrases";
import { Button } from "../ui/button";
import { Notice } from "../ui/states";

type Props = {
  draft: { error?: string; clashes: PropertyKey[]; save(): unknown; settle(keep: "mine" | "theirs"): void };
};

const inWords = (field: PropertyKey) => String(field).replace(/Text$/, "").replace(/[A-Z]/g, " $&").toLowerCase();

/** Why a draft is not saved, with the way out. */
export function DraftNotices({ draft }: Props) {
  if (draft.clashes.length > 0) {
    const actions = (
      <>
        <Button small onClick={() => draft.settle("mine")}>
          Keep mine
        </Button>
        <Button small onClick={() => draft.settle("theirs")}>
          Use theirs
        </Button>
      </>
    );
    return (
      <Notice tone="waiting" className="rounded-none border-b px-4" actions={actions}>
        The {listed(draft.clashes.map(inWords))} changed elsewhere while you were editing. Their other changes are
        merged with yours.
      </Notice>
    );
  }
  return (
    <Notice
      className="rounded-none border-b px-4"
      actions={
        <Button small onClick={draft.save}>
          Try again
        </Button>
      }
    >
      {draft.error && `Not saved. ${draft.error}`}
    </Notice>
  );
}
