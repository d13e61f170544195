import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { decodeBuffer } from "encoding-sniffer";

/** Returns a function that adds up the chunks it is given, and tells whether they are still within the limit. */
export function byteBudget(limit: number): (chunk: Buffer) => boolean {
  let size = 0;
  return ({ length }) => {
    size += length;
    return size <= limit;
  };
}

/** Collects a stream. Returns undefined as soon as it passes the limit. */
export async function readBytes(stream: AsyncIterable<Buffer>, limit: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  const fits = byteBudget(limit);
  for await (const chunk of stream) {
    if (!fits(chunk)) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

const TEXT_TYPE = /^text\/|json|xml|yaml|javascript|urlencoded|csv|graphql/i;

export const isTextType = (contentType: string): boolean =>
  contentType === "" || (TEXT_TYPE.test(contentType) && !contentType.includes("openxmlformats"));

const BYTE_ORDER_MARK_BYTES = 3;

/**
 * Picks the encoding as browsers do: a byte order mark, the header's charset, a declaration in HTML or XML, or else
 * UTF-8.
 */
export const decodeText = (bytes: Buffer, contentType: string): string =>
  decodeBuffer(bytes, {
    transportLayerEncodingLabel: /;\s*charset="?([^";]+)/i.exec(contentType)?.[1],
    defaultEncoding: "utf-8",
    // Ignore a charset declaration inside JSON or plain text, which only quotes a page.
    maxBytes: /^$|html|xml/i.test(contentType) ? undefined : BYTE_ORDER_MARK_BYTES,
  });

const DECOMPRESSORS = new Map<unknown, typeof unzip>([
  ["gzip", unzip],
  ["deflate", unzip],
  ["br", brotliDecompress],
]);

/** Some servers compress without being asked. Throws if the output would pass the limit. */
export async function decompressed(bytes: Buffer, contentEncoding: unknown, limit: number): Promise<Buffer> {
  const decompress = bytes.length > 0 && DECOMPRESSORS.get(contentEncoding);
  return decompress ? promisify(decompress)(bytes, { maxOutputLength: limit }) : bytes;
}
