import { useState } from "react";
import type { UserDetails } from "@/lib/core/users";
import { NEW_TEST_USER, TestUserFields } from "../../building/tools/test-user-fields";
import { FormDialog } from "../../ui/dialog";

type Props = { user: UserDetails | undefined; onChange(user: UserDetails): void; onClose(): void };

export function TestUserDialog({ user: saved = NEW_TEST_USER, onChange, onClose }: Props) {
  const [user, setUser] = useState(saved);
  return (
    <FormDialog
      title="Chat as a test user"
      text="Bound inputs and approval rules get these values in place of yours. Calls are still real."
      submit="Start a chat"
      onSubmit={() => {
        onChange(user);
        onClose();
      }}
      onClose={onClose}
    >
      <TestUserFields user={user} onChange={setUser} />
    </FormDialog>
  );
}
