import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Button } from "../../ui/button";
import { FormDialog, SecretDialog } from "../../ui/dialog";

/** Creates, replaces and removes the secret with which the host site signs user tokens. */
export function SigningSecret({ name, exists }: { name: string; exists: boolean }) {
  const [asking, setAsking] = useState<"replace" | "remove">();
  const close = () => setAsking(undefined);
  const create = useAction(() => api.chatLinks.replaceSecret({ name }), { inPlace: exists, onDone: close });
  const remove = useAction(() => api.chatLinks.removeSecret({ name }), { inPlace: true, onDone: close });
  return (
    <>
      {exists ? (
        <div className="flex items-center gap-1 rounded-md border bg-sunken py-1 ps-2.5 pe-1">
          <KeyRound className="me-1 text-muted" />
          <span className="me-auto">A signing secret is set.</span>
          <Button small onClick={() => setAsking("replace")}>
            Replace secret
          </Button>
          <Button small onClick={() => setAsking("remove")}>
            Remove secret
          </Button>
        </div>
      ) : (
        <Button icon={KeyRound} className="w-fit" busy={create.isPending} onClick={() => create.mutate()}>
          Create a signing secret
        </Button>
      )}
      {asking === "replace" && (
        <FormDialog
          danger
          title="Replace the signing secret?"
          text="Signed-in customers cannot chat until your site signs with the new one. Their conversations are kept."
          submit="Replace"
          action={create}
          onSubmit={create.mutate}
          onClose={close}
        />
      )}
      {asking === "remove" && (
        <FormDialog
          danger
          title="Remove the signing secret?"
          text="Signed-in customers cannot chat until you create another. Their conversations are kept."
          submit="Remove"
          action={remove}
          onSubmit={remove.mutate}
          onClose={close}
        />
      )}
      {create.data && (
        <SecretDialog
          title="Your signing secret"
          text="Copy it now, since it is not shown again. Keep it on your server: whoever has it can chat as any customer."
          secret={create.data.secret}
          onClose={create.reset}
        />
      )}
    </>
  );
}
