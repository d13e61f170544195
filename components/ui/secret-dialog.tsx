import { Button, CopyButton } from "./button";
import { Code } from "./code";
import { Dialog } from "./dialog";

type Props = { title: string; text: string; secret: string; onClose(): void };

/** Hands over something that is shown only once. */
export const SecretDialog = ({ secret, ...dialog }: Props) => (
  <Dialog {...dialog}>
    <Code text={secret} />
    <div className="flex items-center justify-end gap-2">
      <CopyButton text={secret} />
      <Button look="primary" onClick={dialog.onClose}>
        Done
      </Button>
    </div>
  </Dialog>
);
