import { htmlToMarkdown, type TagOverride, type TransformPlugin } from "@mdream/js";

const block: TagOverride = { enter: "", exit: "", spacing: [1, 1], isInline: false };
const word: TagOverride = { enter: " ", exit: " ", isInline: true };

/** The converter would leave some of these as HTML, and run the others' words together. */
const TAGS = { dl: block, dt: block, dd: block, details: block, summary: block, option: word, button: word };

/** Makes URLs absolute, and drops invalid, `data:` and `javascript:` ones. */
function addresses(url: string): TransformPlugin {
  let base = url;
  return {
    processAttributes({ name: tag, attributes }) {
      for (const name of ["href", "src"]) {
        const given = attributes?.[name];
        if (given === undefined) continue;
        const address = URL.parse(given, base);
        if (address && !["data:", "javascript:"].includes(address.protocol)) attributes[name] = address.href;
        else delete attributes[name];
        if (tag === "base") base = attributes.href ?? base;
      }
    },
  };
}

const CODE_OR_CLUTTER = /(`+)[\s\S]*?\1|\\[\s\S]|!\[\]\([^\s()]*\)/g;

/**
 * Removes images that have no description, and needless Markdown escapes. Only a model reads this text, and it would
 * copy the backslash of `order\_17` into its next call.
 */
const withoutClutter = (markdown: string) =>
  markdown.replace(CODE_OR_CLUTTER, (found) => (found.startsWith("!") ? "" : found.replace(/^\\(?=[_*~])/, "")));

/**
 * All of a page's text, with its headings, tables and links. Nothing is fetched. No part is picked out as the article,
 * since the answer may as well be in the footer, and a long result can be searched.
 */
export function pageAsMarkdown({ html, url }: { html: string; url: string }): string {
  const markdown = htmlToMarkdown(html, { hooks: [addresses(url)], plugins: { tagOverrides: TAGS } });
  return withoutClutter(markdown).trim();
}
