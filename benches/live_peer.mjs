// Runs HeadAudio on every .f32 file (mono, 16 kHz) of a folder, for benches/live.rs to score and time.
// It writes a .tsv beside each, with the times that HeadAudio gives, and prints the seconds that it took.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [peer, folder, rounds] = process.argv.slice(2);
const load = (name) => import(pathToFileURL(join(peer, "modules", name)));
const { Processor } = await load("processor.mjs");
const { Training } = await load("training.mjs");
const VISEMES = "aa E ih oh ou PP SS TH DD FF kk nn RR CH sil".split(" ");
const BLOCK_SAMPLES = 320;
const stored = readFileSync(join(peer, "dist/model-en-mixed.bin")).toString("base64");
const { model } = await new Training().loadModel(`data:application/octet-stream;base64,${stored}`);

function hear(samples) {
  const rows = [];
  const postMessage = ({ event, viseme, t }) => {
    if (event === "ended") rows.push([t, "sil"]);
    if (event === "viseme" && viseme !== null) rows.push([Math.max(t, rows.at(-1)?.[0] ?? 0), VISEMES[viseme]]);
  };
  const processor = new Processor({ sampleRate: 16000 }, { port: { postMessage } });
  processor._onmessage({ data: { event: "model", model } });
  const started = performance.now();
  for (let start = 0; start < samples.length; start += BLOCK_SAMPLES) {
    processor.process(samples.subarray(start, start + BLOCK_SAMPLES));
  }
  return { rows, seconds: (performance.now() - started) / 1000 };
}

let total = 0;
for (const name of readdirSync(folder).filter((name) => name.endsWith(".f32"))) {
  const samples = new Float32Array(new Uint8Array(readFileSync(join(folder, name))).buffer);
  const runs = Array.from({ length: Number(rounds) }, () => hear(samples));
  total += Math.min(...runs.map((run) => run.seconds));
  writeFileSync(join(folder, name.replace(/f32$/, "tsv")), runs[0].rows.map((row) => `${row.join("\t")}\n`).join(""));
}
console.log(total);
