import type { NamedTool } from "../../core/definitions/tool";
import { isObject } from "../../core/json/json";
import { confirmTextOf, defaultConfirmText } from "../../core/run/approvals";
import { wordsOf } from "../../core/text/words";
import { effectOf, openSchemaOf, PATH_PLACEHOLDER, propertiesOf, requiredOf } from "../../core/tools/tool-rules";
import { termsOf } from "../../engine/prompt/tools/tool-search";
import { undefinedRequiredOf } from "../../platform/schema/listed-inputs";
import type { Finding } from "./finding";
import { RULE_CHECKS } from "./rule-findings";

const VAGUE_WORDS = new Set(
  `action api call check copy create data delete do endpoint execute fetch find func function get handle handler helper info
  information item list load lookup main manage my new object post process query read request result run search send
  service set stuff test thing tool untitled update util value
  数据 获取 取数 工具 查询 询数 信息 取信 处理 接口 بيانات البيانات جلب أداة معلومات`
    .split(/\s+/)
    .flatMap(termsOf),
);

const WHEN_CUES = [
  /\b(when|whenever|if|before|after|once|use (it|this|for|to)|call (it|this|for|to|first)|useful for)\b/i,
  /当|时|時|如果|若|用于|适用|之前|之后|場合|とき|際|때|경우/,
  /عند|إذا|اذا|حين|متى|قبل|بعد|استخدم|استدع|когда|если|जब/i,
  /\b(cuando|quando|quand|lorsque?|wenn|falls|wanneer)\b/i,
];

const isVague = (name: string): boolean => termsOf(name.replace(/\d+/g, " ")).every((term) => VAGUE_WORDS.has(term));

const meaningfulTerms = (text: string): string[] => termsOf(text).filter((term) => !VAGUE_WORDS.has(term));

const isEnglish = (text: string): boolean =>
  /^[\p{ASCII}\p{P}]*$/u.test(text) && (wordsOf(text).length < 8 || /\b(the|of|to|and|for|with|by|from)\b/i.test(text));

/** For a language that WHEN_CUES does not cover, any second sentence is assumed to say when to call the tool. */
function saysWhen(description: string): boolean {
  if (WHEN_CUES.some((cue) => cue.test(description))) return true;
  return !isEnglish(description) && description.split(/[.!?。！？؟।]\s*/).filter(Boolean).length > 1;
}

const MANY_REQUIRED = 4;

const VERBS = {
  GET: "get",
  HEAD: "check",
  OPTIONS: "check",
  POST: "create",
  PUT: "replace",
  PATCH: "update",
  DELETE: "delete",
};

function vagueName({ name, action }: NamedTool): Finding | undefined {
  if (!isVague(name)) return undefined;
  const nouns =
    action.kind === "http"
      ? wordsOf(action.path.replace(PATH_PLACEHOLDER, "").replace(/\?.*|\b(api|v\d+)\b/g, ""))
      : [];
  const better = action.kind === "http" ? [VERBS[action.method], ...nouns.slice(-2)].join("_") : "";
  return {
    code: "vague-name",
    title: `The name "${name}" is vague`,
    reason: "A model reads the name first. Say what is done to what, as in get_customer_balance.",
    fix: isVague(better) ? undefined : { label: `Rename to ${better}`, tool: { name: better } },
  };
}

function thinDescription({ description }: NamedTool): Finding | undefined {
  if (meaningfulTerms(description).length >= 2) return undefined;
  return {
    code: "thin-description",
    title: "The description says too little",
    reason: "It is all that a model knows about the tool. Say what it returns or changes, and what it does not do.",
  };
}

function noWhenToCall({ name, description }: NamedTool): Finding | undefined {
  if (saysWhen(description)) return undefined;
  const sentence = `Call when the user asks to ${wordsOf(name).join(" ")}.`;
  const canSuggest = isEnglish(name + description) && !isVague(name) && wordsOf(name).length > 1;
  return {
    code: "no-when-to-call",
    title: "It does not say when to call it",
    reason:
      "A model chooses by matching the user's words to this. Add a sentence such as: Call when the user asks about…",
    fix: canSuggest
      ? {
          label: `Add "${sentence}"`,
          tool: { description: `${description.trim().replace(/([^.!?])$/, "$1.")} ${sentence}`.trim() },
        }
      : undefined,
  };
}

function undescribedInputs(tool: NamedTool): Finding | undefined {
  const bare = Object.entries(propertiesOf(openSchemaOf(tool)))
    .filter(([, schema]) => !isObject(schema) || !(schema.description || schema.$ref))
    .map(([input]) => input);
  if (bare.length === 0) return undefined;
  return {
    code: "undescribed-input",
    title: `No description for ${bare.slice(0, 5).join(", ")}${bare.length > 5 ? ` and ${bare.length - 5} more` : ""}`,
    reason: "A model has to guess the format and where the value comes from. One line with an example is enough.",
  };
}

function everythingRequired(tool: NamedTool): Finding | undefined {
  const schema = openSchemaOf(tool);
  const inputs = Object.entries(propertiesOf(schema));
  if (inputs.length < MANY_REQUIRED || !inputs.every(([input]) => requiredOf(schema).includes(input))) return undefined;
  const defaulted = inputs.filter(([, field]) => isObject(field) && "default" in field).map(([input]) => input);
  const required = requiredOf(tool.inputSchema).filter((input) => !defaulted.includes(input));
  return {
    code: "everything-required",
    title: `All ${inputs.length} inputs are required`,
    reason:
      "A model invents a value for a required input that the user did not give. Require only what the call cannot do without.",
    fix:
      defaulted.length > 0
        ? { label: `Make ${defaulted.join(", ")} optional`, tool: { inputSchema: { ...tool.inputSchema, required } } }
        : undefined,
  };
}

function requiresUnknownInput(tool: NamedTool): Finding | undefined {
  const unknown = undefinedRequiredOf(openSchemaOf(tool));
  if (unknown.length === 0) return undefined;
  const required = requiredOf(tool.inputSchema).filter((input) => !unknown.includes(input));
  return {
    code: "unknown-required",
    title: `${unknown.join(", ")} ${unknown.length > 1 ? "are required, but are not inputs" : "is required, but is not an input"}`,
    reason: "A model is shown only the inputs, so its calls will be refused. Correct the name, or add the input.",
    fix: { label: `Stop requiring ${unknown.join(", ")}`, tool: { inputSchema: { ...tool.inputSchema, required } } },
  };
}

function changesUnasked(tool: NamedTool): Finding | undefined {
  if (confirmTextOf(tool) || effectOf(tool) === "read") return undefined;
  return {
    code: "changes-unasked",
    title: "It changes something without asking",
    reason:
      "A model can misread a request, or be misled by a tool result. A person should see a change before it is made.",
    fix: { label: "Ask first", tool: { confirm: defaultConfirmText(tool.name) } },
  };
}

const RULES = [
  changesUnasked,
  ...RULE_CHECKS,
  requiresUnknownInput,
  vagueName,
  thinDescription,
  noWhenToCall,
  undescribedInputs,
  everythingRequired,
];

/** The problems that could make a model misuse this tool. Other tools are not considered. */
export const findingsOnTool = (tool: NamedTool): Finding[] =>
  RULES.flatMap((rule) => rule(tool) ?? []).map((finding) => ({ ...finding, tool: tool.name }));
