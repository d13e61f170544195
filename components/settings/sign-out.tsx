import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { signOut } from "../access/sign-in/session";
import { hasUnsavedEdits } from "../data/storage-owner";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/dialog";

export function SignOut() {
  const [asking, setAsking] = useState(false);
  const leave = useMutation({ mutationFn: signOut, onError: (error) => void toast.error(error.message) });
  return (
    <>
      <Button
        icon={LogOut}
        busy={leave.isPending}
        onClick={() => (hasUnsavedEdits() ? setAsking(true) : leave.mutate())}
      >
        Sign out
      </Button>
      {asking && (
        <FormDialog
          danger
          title="Discard your unsaved edits?"
          text="This browser holds edits to an agent, tool or test that you have not saved. Signing out deletes them."
          submit="Discard and sign out"
          onSubmit={() => {
            setAsking(false);
            leave.mutate();
          }}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
