import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";

/** An operation returns this to send a file download instead of JSON. */
export class Download {
  constructor(
    readonly fileName: string,
    readonly contentType: string,
    readonly chunks: AsyncIterable<string | Uint8Array> | Iterable<string>,
  ) {}
}

/** Chunks are produced only as fast as the client reads them, and stop when the client disconnects. */
export async function sendDownload(
  response: ServerResponse,
  { fileName, contentType, chunks }: Download,
): Promise<void> {
  // The header's encoding forbids four characters that encodeURIComponent does not escape.
  const name = encodeURIComponent(fileName.toWellFormed()).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  response.writeHead(200, {
    "content-type": contentType,
    "content-disposition": `attachment; filename*=UTF-8''${name}`,
    "cache-control": "no-store",
  });
  await pipeline(chunks, response).catch((error) => {
    if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
  });
}
