"use client";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useUrlState } from "../data/use-url-state";
import { Button, CopyButton } from "../ui/button";
import { Field, Input } from "../ui/field";
import { Notice } from "../ui/states";
import { Logo } from "./logo";
import { signIn } from "./session";

const COMMAND = "npm run link";

export function SignIn() {
  const [{ next = "/", expired }] = useUrlState<"next" | "expired">();
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const attempt = useMutation({
    mutationFn: () => signIn({ email, password }),
    // Joined to the origin, so that a crafted link cannot lead elsewhere.
    onSuccess: () => location.assign(location.origin + (next.startsWith("/") ? next : "/")),
  });
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-6 p-5">
      <h1 className="flex items-center gap-2.5 text-lg font-semibold">
        <Logo size={28} /> Sign in to Reins
      </h1>
      <Notice tone="waiting">
        {expired && "That link has expired, or belongs to another installation. Make a new one."}
      </Notice>
      <section className="flex flex-col gap-2">
        <h2 className="font-semibold">With a link</h2>
        <p className="text-muted">
          Run this in the Reins folder on the server, and open the link that it prints. It works for 30 minutes.
        </p>
        <div className="flex items-center justify-between rounded-md border bg-sunken py-1.5 ps-3 pe-1.5">
          <code className="font-mono">{COMMAND}</code>
          <CopyButton text={COMMAND} />
        </div>
      </section>
      <form
        className="flex flex-col gap-3 border-t pt-6"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate();
        }}
      >
        <div>
          <h2 className="font-semibold">With a password</h2>
          <p className="text-muted">Once you are in, you can set one under Settings.</p>
        </div>
        <Field label="Email">
          <Input type="email" required autoComplete="username" value={email} onChange={setEmail} />
        </Field>
        <Field label="Password">
          <Input type="password" required autoComplete="current-password" value={password} onChange={setPassword} />
        </Field>
        <Notice>{attempt.error?.message}</Notice>
        <Button type="submit" look="primary" busy={attempt.isPending}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
