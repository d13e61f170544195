import { MIMEType } from "node:util";

/** Collects a stream, and gives up as soon as it passes the limit. */
export async function readBytes(stream: AsyncIterable<Buffer>, limit: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

const TEXT_TYPE = /^text\/|json|xml|yaml|javascript|urlencoded|csv|graphql/i;

export const isTextType = (contentType: string): boolean =>
  contentType === "" || (TEXT_TYPE.test(contentType) && !contentType.includes("openxmlformats"));

export const decodeText = (bytes: Uint8Array, contentType: string): string =>
  new TextDecoder(new MIMEType(contentType || "text/plain").params.get("charset") ?? "utf-8").decode(bytes);
