export { OtherTakeError } from "./native.js";
export { createPlayer, Player } from "./player.js";
export type { Bone, Expression, Face, Mesh, PlayerOptions, Quaternion, TimedViseme, Vector } from "./player.js";
export { Voice } from "./voice.js";
export type { Turn } from "./voice.js";
