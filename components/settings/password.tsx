import { useState } from "react";
import { toast } from "sonner";
import { api } from "../data/api";
import { useAction } from "../data/use-action";
import { Button } from "../ui/button";
import { Field, Input } from "../ui/field";
import { Section } from "../ui/layout";
import { Notice } from "../ui/states";

export function Password({ email: stored }: { email?: string }) {
  const [email, setEmail] = useState(stored ?? "");
  const [password, setPassword] = useState("");
  const save = useAction(() => api.account.setPassword({ email, password }), {
    inPlace: true,
    onDone() {
      setPassword("");
      toast("Your password is set.");
    },
  });
  return (
    <Section title="Password">
      <p className="text-muted">
        {stored ? `You can sign in as ${stored}.` : "Set one to sign in without a link from the terminal."}
      </p>
      <form
        className="grid items-end gap-3 sm:grid-cols-[1fr_1fr_auto]"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <Field label="Email">
          <Input type="email" required autoComplete="username" value={email} onChange={setEmail} />
        </Field>
        <Field label="New password">
          <Input
            type="password"
            required
            minLength={10}
            autoComplete="new-password"
            placeholder="At least 10 characters"
            value={password}
            onChange={setPassword}
          />
        </Field>
        <Button type="submit" busy={save.isPending}>
          Set password
        </Button>
      </form>
      <Notice>{save.error?.message}</Notice>
    </Section>
  );
}
