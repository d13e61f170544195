"use client";

import { allows } from "@/lib/core/roles";
import { ApiKeys } from "../access/keys/api-keys";
import { WebhookSection } from "../approvals/webhook-section";
import { TransferSection } from "../building/transfer/transfer-section";
import { useMe } from "../data/use-role";
import { PageHeader, Section } from "../ui/layout";
import { Loaded } from "../ui/states";
import { Password } from "./password";
import { Retention } from "./retention";
import { Samples } from "./samples";
import { SignOut } from "./sign-out";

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
