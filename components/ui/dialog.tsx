import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { Button, CopyButton, IconButton } from "./button";
import { stayOpenWhileComposing } from "./forms/composition";
import { Callout } from "./states";
import { Code } from "./text/code";

type DialogProps = { title: string; text?: ReactNode; wide?: boolean; onClose(): void; children?: ReactNode };

/** Open for as long as it is rendered. A click outside does not close it, which would lose what was typed. */
export function Dialog({ title, text, wide, locked, onClose, children }: DialogProps & { locked?: boolean }) {
  return (
    <Radix.Root open onOpenChange={() => locked || onClose()}>
      <Radix.Portal>
        <Radix.Overlay className="nokey fixed inset-0 z-40 grid items-start justify-items-center overflow-y-auto bg-black/45 p-3 sm:pt-[9vh]">
          <Radix.Content
            onEscapeKeyDown={stayOpenWhileComposing}
            onInteractOutside={(event) => event.preventDefault()}
            {...(!text && { "aria-describedby": undefined })}
            className={clsx(
              "floating relative flex w-full min-w-0 flex-col gap-4 p-5 outline-none",
              wide ? "max-w-4xl" : "max-w-lg",
            )}
          >
            <div className="pe-8">
              <Radix.Title className="text-base font-semibold wrap-anywhere">{title}</Radix.Title>
              {text && <Radix.Description className="mt-1 text-muted">{text}</Radix.Description>}
            </div>
            {children}
            <IconButton
              label="Close"
              icon={X}
              disabled={locked}
              onClick={onClose}
              className="absolute top-3.5 right-3.5"
            />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

type FormDialogProps = DialogProps & {
  submit: string;
  danger?: boolean;
  disabled?: boolean;
  /** The request that submitting makes. Cancel is disabled while a change is in flight, since it cannot be undone. */
  action?: { isPending: boolean; isChanging?: boolean; error: Error | null };
  /** Shown at the start of the row of buttons. */
  aside?: ReactNode;
  onSubmit(): void;
};

export function FormDialog({
  submit,
  danger,
  disabled,
  action,
  aside,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps) {
  return (
    <Dialog {...dialog} locked={action?.isChanging}>
      <form
        className="flex flex-col gap-3.5"
        onSubmit={(event) => {
          event.preventDefault();
          // React passes events up through portals, and this form may have been opened from another.
          event.stopPropagation();
          onSubmit();
        }}
      >
        {children}
        <Callout>{action?.error?.message}</Callout>
        <div className="mt-1 flex flex-wrap justify-end gap-2">
          {aside && <div className="me-auto flex items-center gap-2">{aside}</div>}
          <Button disabled={action?.isChanging} onClick={dialog.onClose}>
            Cancel
          </Button>
          <Button type="submit" look={danger ? "danger" : "primary"} busy={action?.isPending} disabled={disabled}>
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

type DeleteDialogProps = DialogProps & {
  disabled?: boolean;
  action: FormDialogProps["action"] & { mutate(): void };
};

export const DeleteDialog = ({ text = "This cannot be undone.", ...props }: DeleteDialogProps) => (
  <FormDialog danger text={text} submit="Delete" onSubmit={props.action.mutate} {...props} />
);

type SecretDialogProps = { title: string; text: string; secret: string; onClose(): void };

/** Shows a secret that cannot be shown again. */
export const SecretDialog = ({ secret, ...dialog }: SecretDialogProps) => (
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
