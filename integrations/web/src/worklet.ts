// The listener on the audio thread. It imports nothing, because bundlers copy a worklet as it is.

declare const sampleRate: number;
declare const currentTime: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: unknown): void;

export interface Heard {
  /** MouthpieceViseme structs. */
  visemes: Uint8Array;
  /** The context's time of the first sample. */
  start: number;
  /** Seconds of audio so far. */
  heard: number;
}

const BLOCK_FRAMES = 512;
const VISEME_BYTES = 24;
const SILENCE = new Float32Array(128);

class Listener extends AudioWorkletProcessor {
  readonly #calls: Record<string, (...numbers: number[]) => number>;
  readonly #memory: WebAssembly.Memory;
  readonly #delay: number;
  readonly #block: number;
  readonly #result: number;
  readonly #handle: number;
  #start?: number;
  #view = new Float32Array();
  #frames = 0;
  #isOpen = true;

  constructor({ processorOptions }: { processorOptions: { module: WebAssembly.Module; delay: number } }) {
    super();
    const { exports } = new WebAssembly.Instance(processorOptions.module);
    this.#calls = exports as never;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#delay = processorOptions.delay;
    this.#block = this.#calls.mouthpiece_allocate(4 * BLOCK_FRAMES);
    this.#result = this.#calls.mouthpiece_allocate(8);
    this.#calls.mouthpiece_listener_new(sampleRate, this.#result);
    this.#handle = new Uint32Array(this.#memory.buffer, this.#result, 1)[0];
    this.port.onmessage = () => (this.#isOpen = false);
  }

  process([[mono]]: Float32Array[][]): boolean {
    this.#start ??= currentTime;
    // An input with nothing playing has no channels. Hearing it as silence closes the mouth.
    for (const sample of mono ?? SILENCE) {
      this.#samples()[this.#frames++ % BLOCK_FRAMES] = Number.isFinite(sample) ? sample : 0;
      if (this.#frames % BLOCK_FRAMES === 0) this.#hear(this.#start);
    }
    return this.#isOpen;
  }

  /** A view is emptied when the memory grows. */
  #samples(): Float32Array {
    if (this.#view.length === 0) this.#view = new Float32Array(this.#memory.buffer, this.#block, BLOCK_FRAMES);
    return this.#view;
  }

  #hear(start: number): void {
    const heard = this.#frames / sampleRate;
    const played = this.#delay > 0 ? Math.max(0, heard - this.#delay) : -1;
    const result = this.#result;
    this.#calls.mouthpiece_listener_hear(this.#handle, this.#block, BLOCK_FRAMES, played, result, result + 4);
    const [address, count] = new Uint32Array(this.#memory.buffer, result, 2);
    const visemes = new Uint8Array(this.#memory.buffer, address, VISEME_BYTES * count).slice();
    this.port.postMessage({ visemes, start, heard } satisfies Heard);
  }
}

registerProcessor("mouthpiece-listener", Listener);
