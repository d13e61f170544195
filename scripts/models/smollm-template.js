// node scripts/models/smollm-template.js MODEL_CARD > template.jinja
// SmolLM2's own chat template drops `tools`. This one presents them with the prompt that its model card gives for
// function calling, so that native calls are measured as the model was trained to make them.
import { readFileSync } from "node:fs";

const [, toolPrompt] = readFileSync(process.argv[2], "utf8").match(/Template\("""(.*?)"""\)/s);

process.stdout.write(`{%- set system = messages[0].content if messages[0].role == "system" else "" -%}
<|im_start|>system
{{ system }}
{%- if tools %}{{ "\\n\\n" if system }}${toolPrompt.replace("{{ tools }}", "{{ tools | tojson }}")}{% endif %}<|im_end|>
{% for message in messages if message.role != "system" -%}
<|im_start|>{{ "user" if message.role == "tool" else message.role }}
{% if message.role == "tool" %}<tool_response>{{ message.content }}</tool_response>
{%- else %}{{ message.content or "" }}{% endif %}
{%- if message.tool_calls %}<tool_call>[
{%- for call in message.tool_calls -%}
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}{{ ", " if not loop.last }}
{%- endfor %}]</tool_call>{% endif %}<|im_end|>
{% endfor -%}
{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`);
