import { Native } from "./native.js";

/** x, y, z, w. */
export type Quaternion = [number, number, number, number];
export type Vector = [number, number, number];

/** A mouth shape that lasts until the next one. */
export interface TimedViseme {
  /** Seconds from the start of the turn's audio. */
  start: number;
  /** sil, PP, FF, TH, DD, kk, CH, SS, nn, RR, aa, E, ih, oh or ou, in any letter case. */
  viseme: string;
  /** From 0 to 1. The default is 1. */
  weight?: number;
}

export interface Mesh {
  path: string;
  /** An empty shape is one that moves no vertex. */
  shapes: { name: string; isEmpty?: boolean }[];
  /** As `Face.points`, for this mesh. */
  points?: Float32Array;
}

export interface Bone {
  name: string;
  /** An earlier bone's number, or -1. */
  parent: number;
  kind: "joint" | "group" | "mesh";
  /** As a humanoid description has it: neck, head, leftEye, rightEye or jaw. */
  role?: string;
  rotation: Quaternion;
  position: Vector;
}

/** A VRM expression. */
export interface Expression {
  name: string;
  /** Shapes by number, and their weights. */
  shapes: [number, number][];
  isBinary: boolean;
  /** What it does to the vowels, the blinks and the gaze. */
  overrides: ("none" | "block" | "blend")[];
}

/** Shapes are counted from 0 over all the meshes. */
export interface Face {
  meshes: Mesh[];
  bones?: Bone[];
  expressions?: Expression[];
  /**
   * The x, y and z of the vertices of meshes that have no shapes, or of a box's corners, at rest and in the space of
   * the topmost bones. A model that has no head or neck bone needs points to turn.
   */
  points?: Float32Array;
  /** Whether it looks along -z, as VRM 0 models do. */
  facesBackwards?: boolean;
}

export interface PlayerOptions {
  /** Whether it can hear bare audio. That takes the larger of the two wasm files. */
  listener?: boolean;
  /** The wasm file's bytes, where `fetch` cannot reach it, as in Node. */
  wasm?: BufferSource;
}

/** The size of a MouthpieceViseme. */
const VISEME_BYTES = 24;
const RELAY_INTERVAL_MS = 100;

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Makes one character's player. It needs no disposing, once its monitor is off. */
export async function createPlayer({ listener = false, wasm }: PlayerOptions = {}): Promise<Player> {
  // Bundlers find a file only by a literal name.
  const url = listener ? new URL("./listener.wasm", import.meta.url) : new URL("./player.wasm", import.meta.url);
  const module = await (wasm ? WebAssembly.compile(wasm) : compile(url.href));
  return new Player(module, await WebAssembly.instantiate(module));
}

function compile(url: string): Promise<WebAssembly.Module> {
  const load = async () => {
    try {
      const response = await fetch(url);
      if (!response.ok) throw new Error(`Mouthpiece: ${url} gave status ${response.status}`);
      return await WebAssembly.compile(await response.arrayBuffer());
    } catch (error) {
      compiled.delete(url);
      throw error;
    }
  };
  if (!compiled.has(url)) compiled.set(url, load());
  return compiled.get(url)!;
}

/** Plays lines, viseme events or bare audio on a face. Times are in seconds. A refused call throws, and changes nothing. */
export class Player {
  /** @internal */
  readonly module: WebAssembly.Module;
  readonly #native: Native;
  readonly #handle: number;
  #relayTimer?: number;

  /** @internal */
  constructor(module: WebAssembly.Module, instance: WebAssembly.Instance) {
    this.module = module;
    this.#native = new Native(instance);
    this.#native.call("player_new", this.#native.result);
    this.#handle = this.#native.word(0);
  }

  /** A shipped preset's name, or a preset file as text or parsed. */
  setPreset(preset: string | object): void {
    this.#call("set_preset", asText(preset));
  }

  /** `bindings` is the file that the studio saves beside a face. Returns whether speech can move anything. */
  bind(face: Face, bindings: string | object = ""): boolean {
    const native = this.#native;
    native.call("face_new", Number(face.facesBackwards ?? false), native.result);
    const handle = native.word(0);
    try {
      for (const { path, shapes, points } of face.meshes) {
        native.call("face_add_mesh", handle, path);
        for (const { name, isEmpty } of shapes) native.call("face_add_shape", handle, name, isEmpty ?? false);
        if (points) native.call("face_add_points", handle, points, Math.floor(points.length / 3), true);
      }
      if (face.points) native.call("face_add_points", handle, face.points, Math.floor(face.points.length / 3), false);
      for (const { name, parent, kind, role, rotation, position } of face.bones ?? []) {
        const rest = Float32Array.of(...rotation, ...position);
        native.call("face_add_bone", handle, name, parent, ["joint", "group", "mesh"].indexOf(kind), role ?? "", rest);
      }
      for (const { name, shapes, isBinary, overrides } of face.expressions ?? []) {
        const pairs = new DataView(new ArrayBuffer(8 * shapes.length));
        shapes.forEach(([shape, weight], index) => {
          pairs.setUint32(8 * index, shape, true);
          pairs.setFloat32(8 * index + 4, weight, true);
        });
        const rules = Int32Array.from([0, 1, 2], (index) => ["none", "block", "blend"].indexOf(overrides[index]));
        native.call("face_add_expression", handle, name, pairs, shapes.length, isBinary, rules);
      }
      this.#call("bind", handle, asText(bindings));
    } finally {
      native.raw("face_free", handle);
    }
    this.#call("can_talk", native.result);
    return (native.word(0) & 1) === 1;
  }

  /** Characters with different seeds blink and glance at different times between lines. */
  setSeed(seed: number): void {
    this.#call("set_seed", seed);
  }

  /**
   * Begins a turn with an exported .mpline file, as text or parsed. Given the `duration` of its sound, it throws an
   * `OtherTakeError` for a line that was made for another take.
   */
  playLine(line: string | object, duration?: number): void {
    if (duration === undefined) this.#call("play_line", asText(line));
    else this.#call("play_line_for_sound", asText(line), duration, true);
  }

  /** Begins a turn whose visemes or audio will be added before they are played. */
  beginTurn(sampleRate: number): void {
    this.#call("begin_turn", sampleRate);
  }

  /** Begins a turn whose audio is added as it is spoken. Positions are not used. */
  beginLive(sampleRate: number): void {
    this.#call("begin_live", sampleRate);
  }

  addVisemes(visemes: TimedViseme[]): void {
    const packed = new DataView(new ArrayBuffer(VISEME_BYTES * visemes.length));
    visemes.forEach(({ start, viseme, weight = 1 }, index) => {
      this.#native.call("viseme_named", String(viseme), this.#native.result);
      packed.setFloat64(VISEME_BYTES * index, start, true);
      packed.setInt32(VISEME_BYTES * index + 8, this.#native.word(0), true);
      packed.setFloat32(VISEME_BYTES * index + 12, weight, true);
    });
    this.#call("add_visemes", packed, visemes.length);
  }

  /** @internal What the worklet's listener gave. */
  addHeard(packed: Uint8Array, heard: number): void {
    this.#call("add_heard", packed, packed.length / VISEME_BYTES, heard);
  }

  /** Adds the turn's next mono samples, from -1 to 1, to be heard. It does not play them. */
  addAudio(samples: Float32Array): void {
    this.#call("add_audio", samples instanceof Float32Array ? samples : Float32Array.from(samples), samples.length);
  }

  /** No more audio will be added. */
  finishAudio(): void {
    this.#call("finish_audio");
  }

  endTurn(): void {
    this.#call("end_turn");
  }

  /** The sound was cut off. The mouth comes to rest now. */
  interrupt(): void {
    this.#call("interrupt");
  }

  /** While paused the mouth holds its shape. Without this, a position that stands still closes it. */
  setPaused(isPaused: boolean): void {
    this.#call("set_paused", isPaused);
  }

  seek(position: number): void {
    this.#call("seek", position);
  }

  /** Fades to a built-in expression or one of the preset's own. "neutral" is none. */
  setEmotion(name: string, strength = 1, fade = 0.3): void {
    this.#call("set_emotion", name, strength, fade);
  }

  /** Adds a value that you animate to the custom layer, until the next call for that channel. */
  setChannel(name: string, value: number): void {
    this.#call("set_channel", name, value);
  }

  /** What `update` takes off a position. */
  setLatency(leadMs: number, outputLatencyMs: number): void {
    this.#call("set_latency", leadMs, outputLatencyMs);
  }

  /** Every frame, with a position that moves in steps, such as an audio element's `currentTime`. */
  update(now: number, position: number): void {
    this.#call("update", now, position);
  }

  /** As `update`, with exactly what is audible. */
  updateExact(now: number, audible: number): void {
    this.#call("update_exact", now, audible);
  }

  /** Visits the shapes to set after an update. `visit` must not call the player. */
  forEachShape(visit: (shape: number, weight: number) => void): void {
    const native = this.#native;
    this.#call("shapes", native.result, native.result + 4);
    const pairs = new DataView(native.buffer, native.word(0), 8 * native.word(1));
    for (let at = 0; at < pairs.byteLength; at += 8) visit(pairs.getUint32(at, true), pairs.getFloat32(at + 4, true));
  }

  /** The bones to pass through `turnBone` and `shiftBone` after an update. */
  bones(): number[] {
    const native = this.#native;
    this.#call("bones", native.result, native.result + 4);
    return [...new Uint32Array(native.buffer, native.word(0), native.word(1))];
  }

  /** Takes a bone's local rotation as the scene has it now, and gives the one to set. */
  turnBone(bone: number, rotation: ArrayLike<number>): Quaternion {
    return this.#changeBone("turn_bone", bone, rotation, 4) as Quaternion;
  }

  /** The same for its local position. That changes only on a model with no head or neck bone, which turns whole. */
  shiftBone(bone: number, position: ArrayLike<number>): Vector {
    return this.#changeBone("shift_bone", bone, position, 3) as Vector;
  }

  /** A channel's value at the last update, such as jawOpen, or headYaw in degrees. */
  channel(name: string): number {
    this.#call("channel", name, this.#native.result);
    return new Float32Array(this.#native.buffer, this.#native.result, 1)[0];
  }

  /** Feeds the monitor under a name. A page cannot send UDP, so run `npx mouthpiece-relay` beside it. */
  startMonitor(name: string, relay = "http://127.0.0.1:9471"): void {
    this.#call("start_monitor", name, "");
    clearInterval(this.#relayTimer);
    this.#relayTimer = setInterval(() => this.#relay(relay), RELAY_INTERVAL_MS);
  }

  stopMonitor(): void {
    this.#call("stop_monitor");
    clearInterval(this.#relayTimer);
  }

  #changeBone(call: string, bone: number, values: ArrayLike<number>, count: number): number[] {
    const native = this.#native;
    new Float32Array(native.buffer, native.result, count).set(values);
    this.#call(call, bone, native.result);
    return [...new Float32Array(native.buffer, native.result, count)];
  }

  #relay(url: string): void {
    const native = this.#native;
    const parts: BlobPart[] = [];
    for (let bytes; (bytes = native.raw("player_take_packet", this.#handle, native.result)) > 0; ) {
      parts.push(Uint8Array.of(bytes & 255, bytes >> 8), native.buffer.slice(native.result, native.result + bytes));
    }
    // Like UDP, it does not care whether anyone listens.
    if (parts.length > 0) fetch(url, { method: "POST", mode: "no-cors", body: new Blob(parts) }).catch(() => {});
  }

  #call(name: string, ...values: (number | boolean | string | ArrayBufferView)[]): void {
    this.#native.call(`player_${name}`, this.#handle, ...values);
  }
}

function asText(file: string | object): string {
  return typeof file === "string" ? file : JSON.stringify(file);
}
