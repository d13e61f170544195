import type { ActionOf } from "@/lib/core/definitions/actions";
import { propertiesOf } from "@/lib/core/tools/tool-rules";
import { api } from "../../../data/api";
import { useAction } from "../../../data/use-action";
import { withField } from "../../../schema/field-edits";
import { readSchemaText, schemaToText } from "../../../schema/schema-text";
import { Button } from "../../../ui/button";
import { Callout } from "../../../ui/states";
import type { ToolEditProps } from "../tool-form";
import { withoutSecrets } from "../typed-secrets";

/** Offers to move what looks secret in a tool's path and headers into its connection. */
export function EncryptSecrets({ action, form, edit }: ToolEditProps & { action: ActionOf<"http"> }) {
  const { schema } = readSchemaText(form.schemaText);
  const { rest, secrets } = withoutSecrets(action, Object.keys({ ...propertiesOf(schema ?? {}), ...form.bindings }));
  const encrypt = useAction(async () => {
    const bindings = { ...form.bindings };
    for (const { input, value } of secrets)
      bindings[input] = await api.connections.addSecret({ name: action.connection, secret: input, value });
    const listed = secrets.reduce((group, { input }) => withField(group, input, { type: "string" }), schema ?? {});
    edit({ action: { ...action, ...rest }, bindings, schemaText: schemaToText(listed) });
  });
  if (!schema || !action.connection || secrets.length === 0) return null;
  return (
    <Callout
      tone="waiting"
      className="max-w-2xl"
      actions={
        <Button small busy={encrypt.isPending} onClick={() => encrypt.mutate()}>
          Move it into the connection
        </Button>
      }
    >
      The path or a header seems to hold a secret, unencrypted.
    </Callout>
  );
}
