import { Voice, createPlayer } from "mouthpiece";
import { bindHead } from "mouthpiece/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const PIECE_S = 0.25;
const element = (id) => document.getElementById(id);
addEventListener("unhandledrejection", ({ reason }) => (element("status").textContent = reason.message));

const { scene } = await new GLTFLoader().loadAsync("head.glb");
const player = await createPlayer({ listener: true });
const head = bindHead(player, scene);
const context = new AudioContext();
const voice = new Voice(player, context);
const sound = await context.decodeAudioData(await (await fetch("line.ogg")).arrayBuffer());
const line = await (await fetch("line.mpline")).text();
let microphone;

/** Stands in for a speech service, which sends pieces a little faster than they are played. */
async function stream() {
  const turn = voice.stream(sound.sampleRate);
  const samples = sound.getChannelData(0);
  const length = Math.round(PIECE_S * sound.sampleRate);
  for (let start = 0; start < samples.length; start += length) {
    turn.push(samples.subarray(start, start + length));
    await new Promise((resume) => setTimeout(resume, (1000 * PIECE_S) / 3));
  }
  turn.finish();
}

async function followMicrophone() {
  microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
  await voice.listen(context.createMediaStreamSource(microphone));
}

const actions = {
  line: () => voice.play(sound, line),
  stream,
  microphone: followMicrophone,
  interrupt: () => voice.interrupt(),
};
for (const [id, act] of Object.entries(actions)) {
  element(id).onclick = async () => {
    for (const track of microphone?.getTracks() ?? []) track.stop();
    // A browser lets sound start only after a click.
    await context.resume();
    await act();
  };
}
element("emotion").onchange = ({ target }) => player.setEmotion(target.value);

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector("canvas"), alpha: true });
const camera = new THREE.PerspectiveCamera(30, 480 / 400, 0.1, 10);
camera.position.set(0, 0.09, 0.7);
const light = new THREE.DirectionalLight("white", 2);
light.position.set(1, 1, 3);
scene.add(light, new THREE.AmbientLight("white", 1));
renderer.setAnimationLoop(() => {
  voice.update();
  head.apply();
  element("jaw").value = player.channel("jawOpen");
  renderer.render(scene, camera);
});
document.querySelector("fieldset").disabled = false;
