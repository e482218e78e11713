import { decompress } from "fzstd";
import { Recent } from "./recent";

function unpack(base64: string): string {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new TextDecoder().decode(decompress(bytes));
}

/** The views in an offline file; src/view/archive.hpp gives the format. */
export class Archive {
  private readonly chunks: string[][];
  private readonly places = new Map<string, { chunk: number; item: number }>();
  private indexed = 0;
  private readonly unpacked = new Recent<string[]>(16);

  constructor(text: string) {
    this.chunks = text
      .trimEnd()
      .split("\n")
      .map((line) => line.split(" "));
  }

  /** Reads no more indexes than it must, since the first screen is in the first chunks. */
  find(key: string): string | undefined {
    while (!this.places.has(key) && this.indexed < this.chunks.length) this.readIndex(this.indexed++);
    const place = this.places.get(key);
    if (!place) return undefined;
    const views = this.unpacked.get(String(place.chunk), () => unpack(this.chunks[place.chunk]?.[1] ?? "").split("\0"));
    return views[place.item];
  }

  private readIndex(chunk: number): void {
    let item = 0;
    for (const line of unpack(this.chunks[chunk]?.[0] ?? "").split("\n")) {
      const [key = "", sameAs = ""] = line.split(" ");
      this.places.set(key, (sameAs && this.places.get(sameAs)) || { chunk, item: item++ });
    }
  }
}
