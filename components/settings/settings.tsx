"use client";

import { allows } from "@/lib/core/roles";
import { WebhookSection } from "../approvals/webhook-section";
import { api } from "../data/api";
import { useWorkspace } from "../data/lists";
import { useAction } from "../data/use-action";
import { useMe } from "../data/use-role";
import { TransferSection } from "../transfer/transfer-section";
import { Button } from "../ui/button";
import { PageHeader, Section } from "../ui/layout";
import { Loaded } from "../ui/states";
import { ApiKeys } from "./api-keys";
import { Password } from "./password";
import { Retention } from "./retention";
import { SignOut } from "./sign-out";

function Samples() {
  const installed = useWorkspace().data?.hasSamples;
  const toggle = useAction(() => (installed ? api.workspace.removeSamples() : api.workspace.addSamples()));
  return (
    <Section title="Samples">
      <p className="text-muted">
        Two agents with their tools, a small API and a scripted demo model. Removing them also removes your edits to
        them, but keeps a model or connection that your own agents and tools use.
      </p>
      <Button className="w-fit" busy={toggle.isPending} onClick={() => toggle.mutate()}>
        {installed ? "Remove the samples" : "Add the samples"}
      </Button>
    </Section>
  );
}

export function Settings() {
  const me = useMe();
  return (
    <>
      <PageHeader title="Settings">
        <SignOut />
      </PageHeader>
      <Loaded query={me}>
        {({ name, role, email, asksForPassword }) => (
          <div className="overflow-y-auto">
            <div className="mx-auto max-w-2xl py-2">
              <Section title="You">
                <p className="text-muted">
                  You are signed in as <bdi className="font-medium text-ink">{name}</bdi>, with the {role} role.
                </p>
              </Section>
              <Password email={email} asksForPassword={asksForPassword} />
              {role === "admin" && <ApiKeys />}
              {role === "admin" && <WebhookSection />}
              {allows(role, "builder") && <TransferSection />}
              {role === "admin" && <Retention />}
              {role === "admin" && <Samples />}
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
