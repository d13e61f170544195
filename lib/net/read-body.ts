import { MIMEType, promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";

/** Returns a function that adds up the chunks it is given, and tells whether they are still within the limit. */
export function byteBudget(limit: number): (chunk: Buffer) => boolean {
  let size = 0;
  return ({ length }) => {
    size += length;
    return size <= limit;
  };
}

/** Collects a stream, and gives up as soon as it passes the limit. */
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

export const decodeText = (bytes: Uint8Array, contentType: string): string =>
  new TextDecoder(new MIMEType(contentType || "text/plain").params.get("charset") ?? "utf-8").decode(bytes);

const DECOMPRESSORS = new Map<unknown, typeof unzip>([
  ["gzip", unzip],
  ["deflate", unzip],
  ["br", brotliDecompress],
]);

/** Some servers compress though they were not asked to. It throws rather than grow past the limit. */
export async function decompressed(bytes: Buffer, contentEncoding: unknown, limit: number): Promise<Buffer> {
  const decompress = bytes.length > 0 && DECOMPRESSORS.get(contentEncoding);
  return decompress ? promisify(decompress)(bytes, { maxOutputLength: limit }) : bytes;
}
