/** Time for the main thread to hand a piece to the audio thread. */
const HEAD_START_S = 0.05;

/** A run of audio that plays without a gap. */
interface Run {
  /** In frames of the context's clock. */
  start: number;
  /** In frames of the turn, at the context's rate. */
  position: number;
  length: number;
}

/** Plays a turn's audio piece after piece, and knows which part of it a moment of the context's time holds. */
export class Pieces {
  readonly #destination: AudioNode;
  readonly #runs: Run[] = [];
  readonly #sources = new Set<AudioBufferSourceNode>();
  /** Where the next sample lies in the next piece; -1 is the last sample of the one before. */
  #phase = 0;
  #last = 0;

  constructor(destination: AudioNode) {
    this.#destination = destination;
  }

  /** A browser resamples each buffer by itself, which clicks at the joins, so this is done here. */
  addSamples(samples: Float32Array, sampleRate: number): void {
    const { context } = this.#destination;
    const step = sampleRate / context.sampleRate;
    const count = Math.max(0, Math.ceil((samples.length - 1 - this.#phase) / step));
    if (count > 0) {
      const buffer = context.createBuffer(1, count, context.sampleRate);
      const resampled = buffer.getChannelData(0);
      for (let index = 0; index < count; index++) {
        const at = this.#phase + index * step;
        const before = Math.floor(at);
        const from = samples[before] ?? this.#last;
        resampled[index] = from + ((samples[before + 1] ?? from) - from) * (at - before);
      }
      this.addBuffer(buffer);
    }
    this.#phase += count * step - samples.length;
    this.#last = samples.at(-1) ?? this.#last;
  }

  addBuffer(buffer: AudioBuffer): void {
    const { context } = this.#destination;
    const rate = context.sampleRate;
    let run = this.#runs.at(-1);
    if (!run || (run.start + run.length) / rate < context.currentTime + HEAD_START_S / 5) {
      const start = Math.ceil((context.currentTime + HEAD_START_S) * rate);
      run = { start, position: run ? run.position + run.length : 0, length: 0 };
      this.#runs.push(run);
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(this.#destination);
    source.onended = () => this.#sources.delete(source);
    source.start((run.start + run.length) / rate);
    this.#sources.add(source);
    run.length += Math.round(buffer.duration * rate);
  }

  /** It is negative before the start, and stands still in a gap. */
  positionAt(time: number): number {
    const rate = this.#destination.context.sampleRate;
    const run = this.#runs.findLast(({ start }) => start <= time * rate) ?? this.#runs[0];
    return run ? (run.position + Math.min(time * rate - run.start, run.length)) / rate : -1;
  }

  hasPlayedAt(time: number): boolean {
    const run = this.#runs.at(-1);
    return !run || time * this.#destination.context.sampleRate >= run.start + run.length;
  }

  stop(): void {
    for (const source of this.#sources) source.stop();
  }
}
