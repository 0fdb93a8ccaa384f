// A user's program, which must compile against the installed package.

import type { VRM } from "@pixiv/three-vrm";
import { Voice, createPlayer } from "mouthpiece";
import { bindHead } from "mouthpiece/three";

export async function speak(vrm: VRM, pieces: AsyncIterable<Uint8Array>): Promise<boolean> {
  const player = await createPlayer({ listener: true });
  bindHead(player, vrm).apply();
  const turn = new Voice(player, new AudioContext()).stream(24_000);
  for await (const piece of pieces) turn.push(piece);
  // @ts-expect-error A strength is a number.
  player.setEmotion("happy", "very");
  return turn.done;
}
