import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import type { Outputs } from "@/lib/api/client";
import { SSO_DEFAULTS } from "@/lib/core/sso";
import { api } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Button, CopyButton } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Checkbox, Field, Input } from "../../ui/forms/field";
import { GroupPicker } from "../../ui/forms/group-picker";
import { TagInput } from "../../ui/forms/tags";
import { Callout } from "../../ui/states";
import { TestResult } from "./test-result";

type Form = NonNullable<Outputs["sso"]["get"]["settings"]> & { clientSecret?: string };

const BLANK: Form = {
  ...SSO_DEFAULTS,
  name: "",
  issuer: "",
  clientId: "",
  allowedDomains: [],
  trustEmails: false,
  adminGroups: [],
  passwords: true,
};

export function SsoDialog({ redirectUrl, settings, onClose }: Outputs["sso"]["get"] & { onClose(): void }) {
  const [form, setForm] = useState<Form>(settings ?? BLANK);
  const save = useAction(api.sso.save, {
    inPlace: true,
    onDone() {
      toast("Single sign-on is saved.");
      onClose();
    },
  });
  const test = useMutation({
    mutationFn: (tested: Form) => api.sso.startTest(tested),
    onMutate: () => save.reset(),
    onSuccess: ({ url }) => void open(url, "_blank", "noreferrer"),
  });
  const control = <Key extends keyof Form>(key: Key) => ({
    value: form[key],
    onChange: (value: Form[Key]) => setForm((present) => ({ ...present, [key]: value })),
  });
  const keepsSecret = settings?.issuer === form.issuer;
  return (
    <FormDialog
      wide
      title="Single sign-on"
      text="Register Reins with your identity provider as an OpenID Connect web application, and copy its details here."
      submit="Save"
      action={save}
      aside={
        <Button
          busy={test.isPending}
          onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && test.mutate(form)}
        >
          Test
        </Button>
      }
      onSubmit={() => save.mutate(form)}
      onClose={onClose}
    >
      <div className="grid gap-x-8 gap-y-3.5 sm:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-3.5">
          <Field
            label="Redirect address"
            hint="Give this to the provider."
            compact
            aside={
              <div className="-my-1.5 flex">
                <CopyButton text={redirectUrl} />
              </div>
            }
          >
            <Input readOnly className="bg-sunken! font-mono text-xs" value={redirectUrl} onChange={() => {}} />
          </Field>
          <Field
            label="Issuer"
            hint={
              settings && !keepsSecret
                ? "A new issuer signs out everyone who came through the old one, and ends their groups."
                : form.issuer.startsWith("http:") && "With http://, the secret and the sign-ins travel unencrypted."
            }
          >
            <Input required autoFocus type="url" placeholder="https://login.example.com" {...control("issuer")} />
          </Field>
          <Field label="Client ID">
            <Input required {...control("clientId")} />
          </Field>
          <Field label="Client secret">
            <Input
              type="password"
              autoComplete="new-password"
              required={!keepsSecret}
              placeholder={keepsSecret ? "Stored. Leave empty to keep it" : undefined}
              {...control("clientSecret")}
            />
          </Field>
          <div className="grid grid-cols-[3fr_2fr] gap-3">
            <Field label="Scopes" hint="Many providers need “groups” too.">
              <Input {...control("scopes")} />
            </Field>
            <Field label="Groups claim">
              <Input {...control("groupsClaim")} />
            </Field>
          </div>
        </div>
        <div className="flex min-w-0 flex-col gap-3.5">
          <Field label="Provider's name" hint="For the sign-in button." compact>
            <Input maxLength={60} placeholder="Optional" {...control("name")} />
          </Field>
          <Field label="Allowed domains" hint="With none, everyone whom the provider lets in gets an account.">
            <TagInput placeholder="Add a domain" {...control("allowedDomains")} />
          </Field>
          <Field label="Admin groups" hint="Their people are admins." compact>
            <GroupPicker {...control("adminGroups")} />
          </Field>
          <div>
            <Checkbox {...control("trustEmails")}>Trust addresses that are not marked as verified</Checkbox>
            <p className="ps-5.5 text-xs text-muted">Only if people cannot choose their own address at the provider.</p>
          </div>
          <div>
            <Checkbox value={!form.passwords} onChange={(isOff) => control("passwords").onChange(!isOff)}>
              Turn off passwords
            </Checkbox>
            <p className="ps-5.5 text-xs text-muted">
              Signs out everyone who used one, and stops invitations and reset links. The owner's link still gets in.
            </p>
          </div>
        </div>
      </div>
      <Callout>{test.error?.message}</Callout>
      <Callout tone="info">
        {test.data && test.variables !== form && "The settings have changed since this test."}
      </Callout>
      {test.data && <TestResult key={test.data.id} {...test.data} />}
    </FormDialog>
  );
}
