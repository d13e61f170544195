import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Section } from "../../ui/layout";
import { Callout, Loaded } from "../../ui/states";
import { Facts } from "./facts";
import { GroupRoles } from "./group-roles";
import { RemovedPeople } from "./removed-people";
import { SsoDialog } from "./sso-dialog";

function TurnOffDialog({ onClose }: { onClose(): void }) {
  const deletion = useQuery(queries.sso.deletion.queryOptions({ gcTime: 0 }));
  const turnOff = useAction(() => api.sso.remove(), { inPlace: true, onDone: onClose });
  return (
    <FormDialog
      danger
      title="Turn off single sign-on?"
      submit="Turn off"
      disabled={!deletion.data}
      action={turnOff}
      onSubmit={() => turnOff.mutate()}
      onClose={onClose}
    >
      <Loaded query={deletion}>
        {({ consequences }) => (
          <ul className="flex list-disc flex-col gap-1 ps-5">
            {consequences.map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
        )}
      </Loaded>
    </FormDialog>
  );
}

export function SsoSection() {
  const { data, error } = useQuery(queries.sso.get.queryOptions());
  const [dialog, setDialog] = useState<"edit" | "turn off">();
  const settings = data?.settings;
  const close = () => setDialog(undefined);
  return (
    <Section
      title="Single sign-on"
      aside={
        <>
          {settings && (
            <Button small look="quiet" onClick={() => setDialog("turn off")}>
              Turn off
            </Button>
          )}
          <Button small disabled={!data} onClick={() => setDialog("edit")}>
            {settings ? "Edit or test" : "Set up"}
          </Button>
        </>
      }
    >
      <Callout>{error?.message}</Callout>
      {settings ? (
        <>
          <Facts
            facts={{
              Issuer: settings.issuer,
              "Allowed domains": settings.allowedDomains.join(", ") || "Any",
              "Admin groups": settings.adminGroups.join(", ") || "None",
              Passwords: settings.passwords ? "On" : "Off",
            }}
          />
          <GroupRoles />
          <RemovedPeople />
        </>
      ) : (
        <p className="text-muted">
          Let people sign in with their company account, through any OpenID Connect provider. They need no invitation.
        </p>
      )}
      {data && dialog === "edit" && <SsoDialog {...data} onClose={close} />}
      {dialog === "turn off" && <TurnOffDialog onClose={close} />}
    </Section>
  );
}
