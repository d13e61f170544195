// node scripts/models/granite-template.js tokenizer_config.json > template.jinja
// Granite 3.3's own chat template never shows a past call, so llama.cpp cannot learn its syntax and returns calls as text.
// It also drops its instruction on tools when there is a system prompt. This adds both, so that the comparison is fair.
import { readFileSync } from "node:fs";

const template = JSON.parse(readFileSync(process.argv[2], "utf8")).chat_template;
const [, instruction] = template.match(/elif available_tools %\}.*?the following tools\.( .*?)" %\}/s);

const MESSAGES = "{%- set loop_messages = messages[1:] %}";
const CALLS = `{%- if message.tool_calls %}{{- '<|tool_call|>[' }}{%- for call in message.tool_calls %}\
{{- '{"name": "' + call.function.name + '", "arguments": ' + (call.function.arguments | tojson) + '}' + ('' if loop.last else ', ') }}\
{%- endfor %}{{- ']' }}{%- endif %}`;

process.stdout.write(
  template
    .replace(
      MESSAGES,
      `$&{%- if available_tools %}{%- set system_message = system_message + "${instruction}" %}{%- endif %}`,
    )
    .replace("message['content'] + '<|end_of_text|>", `(message['content'] or '') }}${CALLS}{{- '<|end_of_text|>`),
);
