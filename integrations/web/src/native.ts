// Calls into the wasm build of the C library. mouthpiece.h describes each function.

type Argument = number | boolean | string | ArrayBufferView;
type Call = (...numbers: number[]) => number;

/** As much as one packet of the feed, which is the largest result. */
const RESULT_BYTES = 16 << 10;
const OTHER_TAKE = 6;

/** A line was made for another take than the sound that it came with. */
export class OtherTakeError extends Error {}

export class Native {
  /** Where calls leave their results. */
  readonly result: number;
  readonly #calls: Record<string, Call>;
  readonly #memory: WebAssembly.Memory;

  constructor(instance: WebAssembly.Instance) {
    this.#calls = instance.exports as Record<string, Call>;
    this.#memory = instance.exports.memory as WebAssembly.Memory;
    this.result = this.raw("allocate", RESULT_BYTES);
  }

  /** It is replaced whenever the memory grows, so it must not be kept over a call. */
  get buffer(): ArrayBuffer {
    return this.#memory.buffer;
  }

  /** One of the 32-bit words of the last result. */
  word(index: number): number {
    return new Uint32Array(this.buffer, this.result, 2)[index];
  }

  raw(name: string, ...numbers: number[]): number {
    return this.#calls[`mouthpiece_${name}`](...numbers) >>> 0;
  }

  /** Text and arrays are copied in for the length of the call. A refusal is thrown. */
  call(name: string, ...values: Argument[]): void {
    const borrowed: [number, number][] = [];
    const numbers = values.map((value) => {
      if (typeof value !== "string" && typeof value !== "object") return Number(value);
      const view = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
      const address = this.raw("allocate", view.byteLength);
      if (address === 0) throw new RangeError("Mouthpiece: out of memory");
      new Uint8Array(this.buffer).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), address);
      borrowed.push([address, view.byteLength]);
      return address;
    });
    const status = this.raw(name, ...numbers);
    for (const [address, bytes] of borrowed) this.raw("release", address, bytes);
    if (status !== 0) {
      const address = this.raw("last_error");
      const message = new Uint8Array(this.buffer, address);
      const Kind = status === OTHER_TAKE ? OtherTakeError : Error;
      throw new Kind(`Mouthpiece: ${new TextDecoder().decode(message.subarray(0, message.indexOf(0)))}`);
    }
  }
}
