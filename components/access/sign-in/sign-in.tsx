"use client";

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { SSO_REFUSALS, type SsoRefusal } from "@/lib/core/sso";
import { useUrlState } from "../../data/use-url-state";
import { Button, buttonClass, CopyButton } from "../../ui/button";
import { Field, Input } from "../../ui/forms/field";
import { Disclosure } from "../../ui/layout";
import { Callout, Loading } from "../../ui/states";
import { signIn, useSignInMethods } from "./session";
import { SignedOutLayout } from "./signed-out-layout";

const COMMAND = "npm run link";

/** After these, the provider would send the same person again without asking. */
const OF_THE_PERSON: unknown[] = ["domain", "unverified", "removed"] satisfies SsoRefusal[];

const OWNER_TITLE = "Sign in as the owner with a link";

function PasswordForm({ next, isPrimary }: { next: string; isPrimary: boolean }) {
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const attempt = useMutation({
    mutationFn: () => signIn({ email, password }),
    // The origin is prepended so that a crafted link cannot redirect to another site.
    onSuccess: () => location.assign(location.origin + (next.startsWith("/") ? next : "/")),
  });
  return (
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
      <Button type="submit" look={isPrimary ? "primary" : "plain"} busy={attempt.isPending}>
        Sign in
      </Button>
      <p className="text-xs text-muted">Forgot your password? Ask an admin for a reset link.</p>
    </form>
  );
}

const OwnerLink = () => (
  <>
    <p className="text-muted">
      Run this in the Reins folder on the server, and open the link that it prints. It works for 30 minutes.
    </p>
    <div className="flex items-center justify-between rounded-md border bg-sunken py-1.5 ps-3 pe-1.5">
      <code className="font-mono">{COMMAND}</code>
      <CopyButton text={COMMAND} />
    </div>
  </>
);

function Methods({ next, refusal }: { next: string; refusal?: string }) {
  const { data, isPending } = useSignInMethods();
  if (isPending)
    return (
      <div>
        <Loading />
      </div>
    );
  // If the request failed, the password form is shown. Using it names the problem.
  if (!data?.sso)
    return (
      <>
        <PasswordForm next={next} isPrimary />
        <section className="flex flex-col gap-2 border-t pt-6">
          <h2 className="font-semibold">{OWNER_TITLE}</h2>
          <OwnerLink />
        </section>
      </>
    );
  return (
    <>
      <a href={`${data.sso.url}?${new URLSearchParams({ next })}`} className={buttonClass("primary")}>
        Continue with {data.sso.name ?? "single sign-on"}
      </a>
      {OF_THE_PERSON.includes(refusal) && (
        <a href={`${data.sso.url}?${new URLSearchParams({ next, again: "1" })}`} className={`-mt-3 ${buttonClass()}`}>
          Use another account
        </a>
      )}
      {data.passwords && (
        <>
          <p className="flex items-center gap-3 text-xs text-muted before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
            or
          </p>
          <PasswordForm next={next} isPrimary={false} />
        </>
      )}
      <Disclosure label={OWNER_TITLE}>
        <OwnerLink />
      </Disclosure>
    </>
  );
}

export function SignIn() {
  const [{ next = "/", expired, sso, tested }] = useUrlState<"next" | "expired" | "sso" | "tested">();
  if (tested)
    return (
      <SignedOutLayout title="The test has finished">
        <p className="text-muted">Its result is in the tab where it began. You can close this one.</p>
      </SignedOutLayout>
    );
  return (
    <SignedOutLayout title="Sign in to Reins">
      <Callout tone="waiting">
        {expired && "That link has expired, or belongs to another installation. Make a new one."}
      </Callout>
      <Callout>{Object.entries(SSO_REFUSALS).find(([key]) => key === sso)?.[1]}</Callout>
      <Methods next={next} refusal={sso} />
    </SignedOutLayout>
  );
}
