"use client";

import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useState, useSyncExternalStore } from "react";
import type { Role } from "@/lib/core/roles";
import { Button, buttonClass } from "../../ui/button";
import { Field, Input } from "../../ui/forms/field";
import { Callout, Loading } from "../../ui/states";
import { NewPassword } from "../sign-in/new-password";
import { join, lookUpInvitation } from "../sign-in/session";
import { SignedOutLayout } from "../sign-in/signed-out-layout";

function onHashChange(notify: () => void) {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

function JoinForm({ token, role, email: known }: { token: string; role?: Role; email?: string }) {
  const [name, setName] = useState("");
  const [email, setEmail] = useState(known ?? "");
  const [password, setPassword] = useState("");
  const attempt = useMutation({
    mutationFn: () => join({ token, password, ...(role && { name: name.trim(), email }) }),
    onSuccess: () => location.replace("/"),
  });
  return (
    <SignedOutLayout title={role ? "Join Reins" : "Choose a new password"}>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate();
        }}
      >
        <p className="text-muted">
          {role ? `You are invited with the ${role} role.` : "This also signs you out everywhere else."}
        </p>
        {role && (
          <Field label="Name">
            <Input required maxLength={128} autoComplete="name" value={name} onChange={setName} />
          </Field>
        )}
        <Field label="Email">
          <Input type="email" required readOnly={!role} autoComplete="username" value={email} onChange={setEmail} />
        </Field>
        <NewPassword label="Password" value={password} onChange={setPassword} />
        <Callout>{attempt.error?.message}</Callout>
        <Button type="submit" look="primary" busy={attempt.isPending || attempt.isSuccess}>
          {role ? "Join" : "Set password"}
        </Button>
      </form>
    </SignedOutLayout>
  );
}

/** The page that an invitation link or a password reset link opens. */
export function Join() {
  const token = useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => undefined,
  );
  const { data, error } = useQuery({
    queryKey: ["invitation", token],
    queryFn: token === undefined ? skipToken : () => lookUpInvitation(token),
    staleTime: Infinity,
  });
  if (data && token) return <JoinForm key={token} token={token} {...data} />;
  return (
    <SignedOutLayout title="Join Reins">
      {error ? (
        <>
          <Callout tone="waiting">{error.message}</Callout>
          <a href="/sign-in" className={buttonClass()}>
            Sign in
          </a>
        </>
      ) : (
        <Loading />
      )}
    </SignedOutLayout>
  );
}
