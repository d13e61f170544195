import type { Model } from "../../core/definitions/model";
import { formatIdOf } from "../../core/definitions/providers";
import type { Reply } from "../../core/run/events";
import type { Message, ModelRequest } from "../../core/run/model-request";
import { rulesOf } from "./rules";
import { adaptSchema } from "./schemas/adapt-schema";
import { renameKeys } from "./schemas/property-names";
import { adaptReplySchema } from "./schemas/reply-schema";

/** A provider gets back only ids that it wrote, or else those of Reins, which have a shape that all accept. */
const ACCEPTED_ID = /^[\w.:-]{1,128}$/;

const isSameModel = (a: Model, b: Model) =>
  a.model === b.model && a.baseUrl === b.baseUrl && a.provider === b.provider && formatIdOf(a) === formatIdOf(b);

/** Fits a request to the model that is asked. `restore` turns its reply back into the tools' own terms. */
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

  // Signed reasoning can refer to a provider's own ids, so they are kept, unless one is missing or repeats.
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

  // Most servers hold the whole reply to the schema, which would leave the model no way to call a tool.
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
