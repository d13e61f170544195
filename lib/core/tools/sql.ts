/** Matches a `:name`, or text in which a colon is not a parameter: strings, quoted names, comments and casts. */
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

const WITH_LOGIN =
  /^(?<scheme>\w+:\/\/)(?:(?<username>[^:/?#]*)(?::(?<password>.*?))?@)??(?<rest>[\w.:[\]-]+(?:\/[^?#@]*)?(?:\?\w+=[^#]*)?)$/s;

const UP_TO_LAST_AT = /^(?<scheme>\w+:\/\/)(?<username>[^:/?#]*)(?::(?<password>.*))?@(?<rest>[^@]*)$/s;

/**
 * Separates the login from a database address. People paste passwords unescaped. A URL parser would stop at a #, / or ?
 * in the password, and leave the rest of the password in the address.
 */
export function splitLogin(text: string): { address: string; username?: string; password?: string } {
  const { scheme, username, password, rest } = (text.match(WITH_LOGIN) ?? text.match(UP_TO_LAST_AT))?.groups ?? {};
  return scheme ? { address: scheme + rest, username, password } : { address: text };
}
