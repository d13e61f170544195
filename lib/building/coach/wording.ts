import { wordsOf } from "../../core/text/words";
import { termsOf } from "../../engine/prompt/tools/tool-search";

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

export const isVague = (name: string): boolean =>
  termsOf(name.replace(/\d+/g, " ")).every((term) => VAGUE_WORDS.has(term));

export const meaningfulTerms = (text: string): string[] => termsOf(text).filter((term) => !VAGUE_WORDS.has(term));

export const isEnglish = (text: string): boolean =>
  /^[\p{ASCII}\p{P}]*$/u.test(text) && (wordsOf(text).length < 8 || /\b(the|of|to|and|for|with|by|from)\b/i.test(text));

/** In a language whose cues are not listed, a second sentence gets the benefit of the doubt. */
export function saysWhen(description: string): boolean {
  if (WHEN_CUES.some((cue) => cue.test(description))) return true;
  return !isEnglish(description) && description.split(/[.!?。！？؟।]\s*/).filter(Boolean).length > 1;
}
