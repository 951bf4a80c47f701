import { LIMITS } from "../common/limits.ts";
import type { Exchange } from "../protocol/exchange.ts";
import { tooLarge } from "./exchange_builder.ts";

const DECODER = new TextDecoder();

/** Reads a stream of UTF-8 as text, piece by piece. */
export class TextReader {
  /** Bytes have come that are not UTF-8. Whoever reports that clears it. */
  malformed = false;
  private readonly strict = new TextDecoder("utf-8", { fatal: true });
  private readonly reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  private readonly decoder = new TextDecoder();
  private bytes = 0;

  /** Past `limit` bytes, reading throws and the stream is let go. */
  constructor(stream: ReadableStream<Uint8Array> | null, private readonly limit = Infinity) {
    this.reader = stream?.getReader();
  }

  /** The next piece, or undefined at the end. */
  async read(): Promise<string | undefined> {
    const chunk = (await this.reader?.read())?.value;
    if (!chunk) return undefined;
    if ((this.bytes += chunk.length) <= this.limit) {
      this.malformed ||= !decodes(this.strict, chunk, true);
      return this.decoder.decode(chunk, { stream: true });
    }
    this.cancel();
    throw tooLarge();
  }

  /** Ends the stream, and with it any read that is waiting. */
  cancel(): void {
    this.reader?.cancel().catch(() => {});
  }
}

/** The whole body of a request or response, within the size limit. */
export async function readBody(
  message: Request | Response,
  onMalformed?: () => void,
): Promise<string> {
  const declared = Number(message.headers.get("content-length") ?? NaN);
  // A known length spares the cost of a stream. A decompressed body declares none.
  if (declared <= LIMITS.messageBytes) {
    const bytes = await message.bytes();
    const text = DECODER.decode(bytes);
    if (text.includes("\ufffd") && !decodes(new TextDecoder("utf-8", { fatal: true }), bytes)) {
      onMalformed?.();
    }
    return text;
  }
  const reader = new TextReader(message.body, declared > 0 ? 0 : LIMITS.messageBytes);
  let text = "";
  for (let piece; (piece = await reader.read()) !== undefined;) text += piece;
  if (reader.malformed) onMalformed?.();
  return text;
}

function decodes(strict: TextDecoder, bytes: Uint8Array, stream = false): boolean {
  try {
    strict.decode(bytes, { stream });
    return true;
  } catch {
    return false;
  }
}

/** The status and headers of a response, less its cookies, which are never shown. */
export function headOf({ status, headers }: Response): Exchange["http"] {
  const { "set-cookie": _cookie, ...shown } = Object.fromEntries(headers);
  return { status, headers: shown };
}

/** Whether a response is a stream of server-sent events. */
export function isEventStream(response: Response): boolean {
  return /^\s*text\/event-stream/i.test(response.headers.get("content-type") ?? "");
}
