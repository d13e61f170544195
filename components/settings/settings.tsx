"use client";

import { allows } from "@/lib/core/roles";
import { listed } from "@/lib/core/text/words";
import { ApiKeys } from "../access/keys/api-keys";
import { SsoSection } from "../access/sso/sso-section";
import { WebhookSection } from "../approvals/webhook-section";
import { TransferSection } from "../building/transfer/transfer-section";
import { useProjects } from "../data/use-projects";
import { useMe } from "../data/use-role";
import { ProjectsSection } from "../projects/projects-section";
import { PageHeader, Section } from "../ui/layout";
import { Loaded } from "../ui/states";
import { Password } from "./password";
import { Retention } from "./retention";
import { Samples } from "./samples";
import { SignOut } from "./sign-out";

export function Settings() {
  const me = useMe();
  const { current, shownName } = useProjects();
  return (
    <>
      <PageHeader title="Settings">
        <SignOut />
      </PageHeader>
      <Loaded query={me}>
        {({ name, role, groups = [], email, asksForPassword }) => (
          <div className="overflow-y-auto">
            <div className="mx-auto max-w-2xl py-2">
              <Section title="You">
                <p className="text-muted">
                  You are signed in as <bdi className="font-medium text-ink">{name}</bdi>
                  {role === "member" ? "" : `, with the ${role} role`}
                  {shownName && role !== "admin" && ` in ${shownName}`}.
                  {groups.length > 0 && ` You are in ${listed(groups, 20)}.`}
                </p>
              </Section>
              <Password email={email} asksForPassword={asksForPassword} />
              {role === "admin" && <ApiKeys />}
              {role === "admin" && <WebhookSection />}
              {allows(role, "builder") && <TransferSection />}
              {role === "admin" && <Retention />}
              {role === "admin" && current?.first && <Samples />}
              {role === "admin" && <ProjectsSection />}
              {role === "admin" && <SsoSection />}
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
