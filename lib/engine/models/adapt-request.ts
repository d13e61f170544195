import type { Model } from "../../core/definitions/model";
import { formatIdOf } from "../../core/definitions/providers";
import type { Reply } from "../../core/run/events";
import type { Message, ModelRequest } from "../../core/run/model-request";
import { rulesOf } from "./rules";
import { adaptSchema } from "./schemas/adapt-schema";
import { renameKeys } from "./schemas/property-names";
import { adaptReplySchema } from "./schemas/reply-schema";

/** A provider is sent only the call ids that it wrote, or else Reins's ids, which every provider accepts. */
const ACCEPTED_ID = /^[\w.:-]{1,128}$/;

const isSameModel = (a: Model, b: Model) =>
  a.model === b.model && a.baseUrl === b.baseUrl && a.provider === b.provider && formatIdOf(a) === formatIdOf(b);

/** Adapts a request to one model. `restore` converts the property names in the reply back to the tools' own. */
export function adaptRequest(model: Model, { messages, tools, replySchema, ...rest }: ModelRequest) {
  const rules = rulesOf(model, rest.version);
  const adapted = tools.map((tool) => ({ tool, ...adaptSchema(tool.parameters, rules) }));
  const renamed = new Map(
    adapted.filter(({ names }) => names.sent.size > 0).map(({ tool, names }) => [tool.name, names]),
  );
  const withNames = <Call extends Reply["calls"][number]>(call: Call, direction: "sent" | "original"): Call => {
    const names = renamed.get(call.name);
    return names ? { ...call, arguments: renameKeys(call.arguments, names[direction]) } : call;
  };

  // Signed reasoning can refer to the provider's own call ids, so each is kept unless it is missing or repeated.
  const sentIds = new Map<string, string>();
  const used = new Set<string>();
  function adaptMessage(message: Message): Message {
    if (message.role === "user") return message;
    if (message.role === "tool") return { ...message, callId: sentIds.get(message.callId) ?? message.callId };
    const origin = message.origin && isSameModel(message.origin.model, model) ? message.origin : undefined;
    const calls = message.calls.map((call, i) => {
      const theirs = origin?.callIds[i];
      const id = typeof theirs === "string" && ACCEPTED_ID.test(theirs) && !used.has(theirs) ? theirs : call.id;
      used.add(id);
      sentIds.set(call.id, id);
      return withNames({ ...call, id }, "sent");
    });
    return { ...message, calls, origin };
  }

  // Most servers enforce the schema on the whole reply, so the model could not call a tool.
  const dialect = tools.length === 0 || rules.schemaBesideTools ? rules.replySchema : undefined;

  return {
    rules,
    request: {
      ...rest,
      replySchema: replySchema && dialect && adaptReplySchema(replySchema, dialect),
      messages: messages.map(adaptMessage),
      tools: adapted.map(({ tool, schema }) => ({ ...tool, parameters: schema })),
    },
    restore: (reply: Reply): Reply => ({ ...reply, calls: reply.calls.map((call) => withNames(call, "original")) }),
  };
}
