const WITH_LOGIN =
  /^(?<scheme>\w+:\/\/)(?:(?<username>[^:/?#]*)(?::(?<password>.*?))?@)??(?<rest>[\w.:[\]-]+(?:\/[^?#@]*)?(?:\?\w+=[^#]*)?)$/s;

const UP_TO_LAST_AT = /^(?<scheme>\w+:\/\/)(?<username>[^:/?#]*)(?::(?<password>.*))?@(?<rest>[^@]*)$/s;

/**
 * Takes the login out of a database's address. Passwords are pasted unescaped, and a URL parser would end the host at a
 * #, / or ? in one, and so leave the rest of it in the address.
 */
export function splitLogin(text: string): { address: string; username?: string; password?: string } {
  const { scheme, username, password, rest } = (text.match(WITH_LOGIN) ?? text.match(UP_TO_LAST_AT))?.groups ?? {};
  return scheme ? { address: scheme + rest, username, password } : { address: text };
}
