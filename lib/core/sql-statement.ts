/** Text in which a colon means nothing (strings, quoted names, comments, casts), or else a `:name`. */
const TOKEN =
  /\be'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|--[^\n]*|\/\*.*?\*\/|(\$(?:\p{L}\w*)?\$).*?\1|::|(?<![\w\]]):([\p{L}_][\p{L}\p{N}_]*)/gisu;

/** Turns each `:name` into PostgreSQL's `$n`, and lists the inputs in the order in which they are bound. */
export function numberParameters(statement: string): { text: string; inputs: string[] } {
  const inputs: string[] = [];
  const text = statement.replace(TOKEN, (token, _quote, input?: string) => {
    if (!input) return token;
    return `$${inputs.indexOf(input) + 1 || inputs.push(input)}`;
  });
  return { text, inputs };
}
