// The jobs that browser.js runs in the page. Each gives a list of rows.

import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { Voice, createPlayer } from "mouthpiece";
import { bindHead } from "mouthpiece/three";
import { AnimationMixer, LoopOnce, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const LOADS = 5;
const DEMO = "/node_modules/mouthpiece/demo";

const text = async (url) => (await fetch(url)).text();
const range = (count) => [...Array(Number(count)).keys()];
const sleep = (seconds) => new Promise((resume) => setTimeout(resume, 1000 * seconds));

function milliseconds(work) {
  const began = performance.now();
  work();
  return performance.now() - began;
}

async function loadModel(url, { isVrm = false } = {}) {
  // Nothing is drawn, so no picture needs its decoder.
  const loader = new GLTFLoader().register(() => ({ name: "KHR_texture_basisu", loadTexture: async () => new Texture() }));
  const gltf = await (isVrm ? loader.register((parser) => new VRMLoaderPlugin(parser)) : loader).loadAsync(url);
  const nodes = await gltf.parser.getDependencies("node");
  // As tests/conformance.py has it.
  const pose = (frame) => {
    const values = { frame };
    nodes.forEach((node, index) => {
      values[index] = node.quaternion.toArray();
      values[`${index}/position`] = node.position.toArray();
      const mesh = [node, ...node.children].find((each) => each.morphTargetInfluences);
      if (gltf.parser.json.nodes[index].mesh === undefined) return;
      mesh?.morphTargetInfluences.forEach((weight, shape) => (values[`${index}/${shape}`] = [weight]));
    });
    return values;
  };
  return { gltf, pose };
}

export async function play(folder, fps, frames, output) {
  const { gltf, pose } = await loadModel(`${folder}/head.glb`, { isVrm: true });
  const { vrm } = gltf.userData;
  const player = await createPlayer();
  player.setPreset(await text(`${folder}/preset.json`));
  const head = bindHead(player, vrm ?? gltf.scene, await text(`${folder}/head.glb.bindings.json`));
  const line = await text(`${folder}/line.mpline`);
  const loadsMs = range(LOADS).map(() => milliseconds(() => player.playLine(line)));
  player.seek(0);
  const show = (frame) => {
    vrm?.update(1 / fps);
    player.updateExact(frame / fps, frame / fps);
    head.apply();
  };
  if (output === "poses") return range(frames).map((frame) => (show(frame), pose(frame)));
  const framesMs = range(frames).map((frame) => milliseconds(() => show(frame))).sort((a, b) => a - b);
  return [{ load_ms: Math.min(...loadsMs), frame_us: 1000 * framesMs[frames >> 1] }];
}

export async function playExports(fps, frames, ...urls) {
  const rows = [];
  for (const url of urls) {
    const { gltf, pose } = await loadModel(url);
    const mixer = new AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations[0]).setLoop(LoopOnce).play();
    rows.push({ poses: range(frames).map((frame) => (mixer.setTime(frame / fps), pose(frame))) });
  }
  return rows;
}

async function startVoice({ listener = true } = {}) {
  const player = await createPlayer({ listener });
  const context = new AudioContext();
  const voice = new Voice(player, context);
  const sound = await context.decodeAudioData(await (await fetch(`${DEMO}/line.ogg`)).arrayBuffer());
  setInterval(() => voice.update(), 10);
  return { player, context, voice, sound };
}

/** Each row is the jaw after something has gone wrong in a turn that had it open. */
export async function troubles() {
  const { player, context, voice, sound } = await startVoice();
  const rows = [];
  const untilOpen = async () => {
    while (player.channel("jawOpen") < 0.25) await sleep(0.005);
  };
  const note = async (step, seconds = 1) => {
    await sleep(seconds);
    voice.update();
    await sleep(0.3);
    voice.update();
    rows.push({ step, jaw_open: player.channel("jawOpen") });
  };

  const pcm = new Uint8Array(Int16Array.from(sound.getChannelData(0), (sample) => 32767 * sample).buffer);
  const oddSecond = 2 * sound.sampleRate + 1;
  const turn = voice.stream(sound.sampleRate);
  turn.push(pcm.subarray(0, oddSecond));
  await untilOpen();
  await note("run dry", 2);
  turn.push(pcm.subarray(oddSecond));
  await untilOpen();
  voice.interrupt();
  turn.push(pcm);
  await note("interrupted");
  if (await turn.done) throw new Error("an interrupted turn said that it was played");

  const short = new AudioBuffer({ length: sound.sampleRate / 2, sampleRate: sound.sampleRate });
  const done = voice.play(short, [0, 0.2, 0.4].map((start) => ({ start, viseme: "aa" })));
  await untilOpen();
  if (!(await done)) throw new Error("a turn that was played said that it was not");
  await note("ended on a vowel");

  for (const delay of [0, 0.5]) {
    const source = new AudioBufferSourceNode(context, { buffer: sound, loop: true });
    await voice.listen(source, { delay });
    source.start();
    await untilOpen();
    source.disconnect();
    await note(`node gone, with a delay of ${delay}`, 1.5);
  }
  voice.interrupt();
  return rows;
}

/** Each row is a sound that is played with a line. The line holds a key that no listener would make. */
export async function takes(wasm, lineUrl, ...soundUrls) {
  const { player, context, voice } = await startVoice({ listener: wasm === "listener" });
  const keys = [{ channel: "cheekPuff", mode: "replace", keys: [0, 9].map((time_s) => ({ time_s, value: 1 })) }];
  const line = { ...JSON.parse(await text(lineUrl)), keys };
  const rows = [];
  for (const url of soundUrls) {
    const warnings = [];
    console.warn = (message) => warnings.push(message);
    voice.play(await context.decodeAudioData(await (await fetch(url)).arrayBuffer()), line);
    await sleep(0.5);
    while (player.channel("jawOpen") < 0.25) await sleep(0.005);
    rows.push({ is_line: player.channel("cheekPuff") > 0.5, warnings });
  }
  return rows;
}

export async function monitored(relay, preset) {
  const { player, voice, sound } = await startVoice();
  // A whole preset file is sent in several parts.
  player.setPreset(await text(preset));
  player.startMonitor("Toy", relay);
  await voice.play(sound, await text(`${DEMO}/line.mpline`));
  await sleep(0.5);
  return [];
}

/** The share of a core that listening takes: the page's CPU time over half a minute of speech, at 48 kHz. */
export async function listenerCost() {
  const player = await createPlayer({ listener: true });
  const bytes = await (await fetch(`${DEMO}/line.ogg`)).arrayBuffer();
  const buffer = await new OfflineAudioContext(1, 1, 48_000).decodeAudioData(bytes);
  const shares = [];
  for (const delay of [0, 0.5, 0, 0.5, 0, 0.5]) {
    const context = new OfflineAudioContext(1, 30 * buffer.sampleRate, buffer.sampleRate);
    const source = new AudioBufferSourceNode(context, { buffer, loop: true });
    await new Voice(player, context).listen(source, { delay });
    source.start();
    const before = await cpuSeconds();
    const { duration } = await context.startRendering();
    // For the worklet's last messages.
    await sleep(0.5);
    shares.push({ delay, share: ((await cpuSeconds()) - before) / duration });
  }
  return shares;
}
