import { useState } from "react";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { FormDialog } from "../../ui/dialog";
import type { Person } from "./access-dialog";

export function VerifyEmailDialog({ person, onClose }: { person: Person; onClose(): void }) {
  // The address must not change under the admin's eyes when the list is loaded again.
  const [{ id, name, email }] = useState(person);
  const verify = useAction(() => api.people.verifyEmail({ id, email }), { inPlace: true, onDone: onClose });
  return (
    <FormDialog
      title={`Is ${email} the address of ${name}?`}
      text="They typed it themselves. Once you verify it, tools and approval rules get it as the user's email."
      submit="Verify"
      action={verify}
      onSubmit={() => verify.mutate()}
      onClose={onClose}
    />
  );
}
