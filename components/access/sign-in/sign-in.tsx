"use client";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useUrlState } from "../../data/use-url-state";
import { Button, CopyButton } from "../../ui/button";
import { Field, Input } from "../../ui/forms/field";
import { Callout } from "../../ui/states";
import { signIn } from "./session";
import { SignedOutLayout } from "./signed-out-layout";

const COMMAND = "npm run link";

export function SignIn() {
  const [{ next = "/", expired }] = useUrlState<"next" | "expired">();
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const attempt = useMutation({
    mutationFn: () => signIn({ email, password }),
    // The origin is prepended so that a crafted link cannot redirect to another site.
    onSuccess: () => location.assign(location.origin + (next.startsWith("/") ? next : "/")),
  });
  return (
    <SignedOutLayout title="Sign in to Reins">
      <Callout tone="waiting">
        {expired && "That link has expired, or belongs to another installation. Make a new one."}
      </Callout>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate();
        }}
      >
        <Field label="Email">
          <Input type="email" required autoComplete="username" value={email} onChange={setEmail} />
        </Field>
        <Field label="Password">
          <Input type="password" required autoComplete="current-password" value={password} onChange={setPassword} />
        </Field>
        <Callout>{attempt.error?.message}</Callout>
        <Button type="submit" look="primary" busy={attempt.isPending}>
          Sign in
        </Button>
        <p className="text-xs text-muted">Forgot your password? Ask an admin for a reset link.</p>
      </form>
      <section className="flex flex-col gap-2 border-t pt-6">
        <h2 className="font-semibold">Sign in as the owner with a link</h2>
        <p className="text-muted">
          Run this in the Reins folder on the server, and open the link that it prints. It works for 30 minutes.
        </p>
        <div className="flex items-center justify-between rounded-md border bg-sunken py-1.5 ps-3 pe-1.5">
          <code className="font-mono">{COMMAND}</code>
          <CopyButton text={COMMAND} />
        </div>
      </section>
    </SignedOutLayout>
  );
}
