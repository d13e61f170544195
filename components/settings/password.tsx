import { useState } from "react";
import { toast } from "sonner";
import { NewPassword } from "../access/sign-in/new-password";
import { api } from "../data/api";
import { useAction } from "../data/use-action";
import { useMe } from "../data/use-role";
import { Button } from "../ui/button";
import { Field, Input } from "../ui/forms/field";
import { Section } from "../ui/layout";
import { Callout } from "../ui/states";

export function Password({ email: stored, asksForPassword }: { email?: string; asksForPassword?: boolean }) {
  const whyNoPassword = useMe().data?.whyNoPassword;
  const [email, setEmail] = useState(stored ?? "");
  const [password, setPassword] = useState("");
  const [currentPassword, setCurrentPassword] = useState("");
  const save = useAction(() => api.account.setPassword({ email, password, currentPassword }), {
    inPlace: true,
    onDone() {
      setPassword("");
      setCurrentPassword("");
      toast("Your password is set. You are signed out everywhere else.");
    },
  });
  if (whyNoPassword)
    return (
      <Section title="Password">
        <p className="text-muted">{whyNoPassword}</p>
      </Section>
    );
  return (
    <Section title="Password">
      <p className="text-muted">
        {stored ? `You can sign in as ${stored}.` : "Set one to sign in without a link from the terminal."}
      </p>
      <form
        className="grid items-end gap-3 sm:grid-cols-2"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <Field label="Email">
          <Input type="email" required autoComplete="username" value={email} onChange={setEmail} />
        </Field>
        {asksForPassword && (
          <Field label="Current password">
            <Input
              type="password"
              required
              autoComplete="current-password"
              value={currentPassword}
              onChange={setCurrentPassword}
            />
          </Field>
        )}
        <NewPassword label="New password" value={password} onChange={setPassword} />
        <Button type="submit" className="col-start-1 w-fit" busy={save.isPending}>
          Set password
        </Button>
      </form>
      <Callout>{save.error?.message}</Callout>
    </Section>
  );
}
