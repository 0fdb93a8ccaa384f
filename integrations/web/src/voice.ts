import { OtherTakeError } from "./native.js";
import { Pieces } from "./pieces.js";
import type { Player, TimedViseme } from "./player.js";
import type { Heard } from "./worklet.js";

/** A turn whose audio arrives in pieces. Once it has been interrupted, its calls do nothing. */
export interface Turn {
  /** Plays the next mono piece: floats from -1 to 1, or 16-bit PCM as numbers or as little-endian bytes. */
  push(piece: Float32Array | Int16Array | Uint8Array | ArrayBuffer): void;
  addVisemes(visemes: TimedViseme[]): void;
  /** No more pieces will come. */
  finish(): void;
  /** Settles when all has been played, with true, or when it is interrupted, with false. */
  readonly done: Promise<boolean>;
}

interface Playing {
  positionAt(time: number): number;
  hasEndedAt(time: number): boolean;
  close(wasPlayed: boolean): void;
}

/** A turn lasts at most four hours, so listening starts a new one in good time. */
const LONGEST_LISTENING_S = 3 * 3600;

/** Plays a character's sound through Web Audio, and keeps its player in step with what is audible. */
export class Voice {
  readonly #player: Player;
  readonly #context: AudioContext;
  readonly #destination: AudioNode;
  #playing?: Playing;

  /** The sound goes to `destination`, such as a panner. */
  constructor(player: Player, context: AudioContext, destination: AudioNode = context.destination) {
    this.#player = player;
    this.#context = context;
    this.#destination = destination;
  }

  /**
   * Plays a sound with its exported line or its visemes. With neither, or with a line for another take, it is heard.
   * Settles as `Turn.done` does.
   */
  play(sound: AudioBuffer, timing?: string | object | TimedViseme[]): Promise<boolean> {
    if (timing === undefined) this.#requireListener();
    const hasLine = timing !== undefined && !Array.isArray(timing) && this.#playLine(timing, sound);
    if (!hasLine) this.#player.beginTurn(sound.sampleRate);
    const { pieces, finish, done } = this.#beginPieces();
    if (Array.isArray(timing)) this.#player.addVisemes(timing);
    else if (!hasLine) this.#player.addAudio(mono(sound));
    pieces.addBuffer(sound);
    finish();
    return done;
  }

  /** Begins a turn whose audio is played as it arrives. Turn `hears` off if its visemes will come too. */
  stream(sampleRate: number, { hears = true } = {}): Turn {
    if (hears) this.#requireListener();
    this.#player.beginTurn(sampleRate);
    const { pieces, finish, done } = this.#beginPieces();
    const playing = this.#playing;
    const toFloats = pcmReader();
    const whileCurrent =
      <Values extends unknown[]>(call: (...values: Values) => void) =>
      (...values: Values) => {
        if (this.#playing === playing) call(...values);
      };
    return {
      push: whileCurrent((piece) => {
        const samples = toFloats(piece);
        if (hears) this.#player.addAudio(samples);
        pieces.addSamples(samples, sampleRate);
      }),
      addVisemes: whileCurrent((visemes) => this.#player.addVisemes(visemes)),
      finish: whileCurrent(finish),
      done,
    };
  }

  /**
   * Follows any node, such as a microphone or a call, until the next turn or interruption. With no `delay` the node
   * is only heard, and the face trails it a little. With one, in seconds, the voice also plays the node that much
   * later, and the face is in step with that; 0.5 gives the best face.
   */
  async listen(node: AudioNode, { delay = 0 } = {}): Promise<void> {
    this.#requireListener();
    const context = this.#context;
    const delayed = delay === 0 ? undefined : new DelayNode(context, { delayTime: delay, maxDelayTime: delay });
    if (delayed) this.#player.beginTurn(context.sampleRate);
    else this.#player.beginLive(context.sampleRate);

    let worklet: AudioWorkletNode | undefined;
    let connected: AudioNode[] = [];
    let start = Infinity;
    const playing: Playing = {
      positionAt: (time) => Math.max(-1, time - start - delay),
      hasEndedAt: () => false,
      close: () => {
        worklet?.port.postMessage("close");
        for (const target of connected) {
          // The node's owner may have disconnected it already, and a second time would throw.
          node.connect(target);
          node.disconnect(target);
        }
        delayed?.disconnect();
      },
    };
    this.#replace(playing);
    await context.audioWorklet.addModule(new URL("./worklet.js", import.meta.url));
    if (this.#playing !== playing) return;

    worklet = new AudioWorkletNode(context, "mouthpiece-listener", {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: "explicit",
      processorOptions: { module: this.#player.module, delay },
    });
    worklet.port.onmessage = ({ data }: MessageEvent<Heard>) => {
      if (this.#playing !== playing) return;
      start = data.start;
      this.#player.addHeard(data.visemes, data.heard);
      if (data.heard > LONGEST_LISTENING_S) void this.listen(node, { delay });
    };
    connected = delayed ? [worklet, delayed] : [worklet];
    for (const target of connected) node.connect(target);
    delayed?.connect(this.#destination);
  }

  /** Stops the sound. The mouth comes to rest. */
  interrupt(): void {
    this.#player.interrupt();
    this.#replace(undefined);
  }

  /** Call it every frame, also between turns. */
  update(): void {
    const now = performance.now();
    const time = this.#audibleTime(now);
    this.#player.setPaused(this.#context.state !== "running");
    this.#player.updateExact(now / 1000, this.#playing?.positionAt(time) ?? 0);
    if (this.#playing?.hasEndedAt(time)) {
      this.#player.endTurn();
      this.#replace(undefined, true);
    }
  }

  /** The moment of the context's clock that is leaving the speaker. */
  #audibleTime(now: number): number {
    const context = this.#context;
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    if (!contextTime || !performanceTime) return context.currentTime - (context.outputLatency ?? 0);
    return Math.min(context.currentTime, contextTime + (now - performanceTime) / 1000);
  }

  /** Returns false if the sound must be heard instead. */
  #playLine(line: string | object, sound: AudioBuffer): boolean {
    try {
      this.#player.playLine(line, sound.duration);
      return true;
    } catch (error) {
      if (!(error instanceof OtherTakeError)) throw error;
      console.warn(error.message);
      if (this.#canHear()) return false;
      // An old line is better than a mouth that stays shut.
      this.#player.playLine(line);
      return true;
    }
  }

  #beginPieces(): { pieces: Pieces; finish: () => void; done: Promise<boolean> } {
    const pieces = new Pieces(this.#destination);
    let isComplete = false;
    const done = new Promise<boolean>((settle) =>
      this.#replace({
        positionAt: (time) => pieces.positionAt(time),
        hasEndedAt: (time) => isComplete && pieces.hasPlayedAt(time),
        close: (wasPlayed) => {
          pieces.stop();
          settle(wasPlayed);
        },
      }),
    );
    const finish = () => {
      isComplete = true;
      this.#player.finishAudio();
    };
    return { pieces, finish, done };
  }

  #replace(playing: Playing | undefined, wasPlayed = false): void {
    this.#playing?.close(wasPlayed);
    this.#playing = playing;
  }

  #canHear(): boolean {
    return WebAssembly.Module.exports(this.#player.module).some(({ name }) => name === "mouthpiece_listener_new");
  }

  #requireListener(): void {
    if (!this.#canHear()) throw new Error("Mouthpiece: hearing audio needs createPlayer({ listener: true })");
  }
}

function mono(sound: AudioBuffer): Float32Array {
  const mix = new Float32Array(sound.length);
  for (let channel = 0; channel < sound.numberOfChannels; channel++) {
    sound.getChannelData(channel).forEach((sample, index) => (mix[index] += sample / sound.numberOfChannels));
  }
  return mix;
}

/** A network may split a sample between two pieces, so the reader keeps an odd byte. */
function pcmReader(): (piece: Parameters<Turn["push"]>[0]) => Float32Array {
  let odd = new Uint8Array();
  return (piece) => {
    if (piece instanceof Float32Array) return piece;
    if (!(piece instanceof Int16Array)) {
      const bytes = new Uint8Array(odd.length + piece.byteLength);
      bytes.set(odd);
      bytes.set(new Uint8Array(piece), odd.length);
      odd = bytes.slice(bytes.length - (bytes.length % 2));
      piece = new Int16Array(bytes.buffer, 0, bytes.length >> 1);
    }
    return Float32Array.from(piece, (sample) => sample / 32768);
  };
}
