// Binds a player to a three.js model or a three-vrm avatar. Only their types are imported.

import type { VRM, VRMExpressionMorphTargetBind } from "@pixiv/three-vrm";
import type { Mesh, Object3D } from "three";

import type { Bone, Expression, Player } from "./player.js";

export interface Head {
  /** Whether speech can move anything on it. If not, bind it by hand in the studio. */
  readonly canTalk: boolean;
  /** Copies the player's last update to the model. Call it after the animation mixer and after `vrm.update`. */
  apply(): void;
}

/** One mesh of the file. glTF's loader makes an object of each of its materials. */
interface Part {
  path: string;
  names: string[];
  primitives: Mesh[];
  firstShape: number;
}

const ROLES = ["neck", "head", "leftEye", "rightEye", "jaw"] as const;

/** Call it while the model is in its rest pose. `bindings` is the file that the studio saves beside the model. */
export function bindHead(player: Player, model: Object3D | VRM, bindings?: string | object): Head {
  const vrm = "humanoid" in model ? model : undefined;
  const root = "humanoid" in model ? model.scene : model;
  const nodes: Object3D[] = [];
  const addChildren = (parent: Object3D) => {
    // three-vrm keeps a second skeleton of its own, which it copies to the real one.
    for (const child of parent.children.filter((each) => each !== vrm?.humanoid.normalizedHumanBonesRoot)) {
      nodes.push(child);
      addChildren(child);
    }
  };
  addChildren(root);
  const parts = partsOf([root, ...nodes], root);
  const shapes = parts.flatMap(({ names, primitives }) => names.map((_, index) => ({ primitives, index })));
  const shapeless = (nodes as Mesh[]).filter((node) => node.isMesh && !node.morphTargetInfluences?.length);
  root.updateMatrixWorld(true);
  const face = {
    meshes: parts.map(({ path, names, primitives }) => ({
      path,
      shapes: names.map((name, index) => ({ name, isEmpty: primitives.every((each) => isEmpty(each, index)) })),
      points: pointsOf(primitives, root),
    })),
    points: pointsOf(shapeless, root),
    bones: nodes.map((node) => boneOf(node, nodes, vrm)),
    expressions: vrm ? expressionsOf(vrm, parts) : [],
    facesBackwards: vrm?.meta.metaVersion === "0",
  };
  return {
    canTalk: player.bind(face, bindings),
    apply() {
      player.forEachShape((shape, weight) => {
        const { primitives, index } = shapes[shape];
        for (const primitive of primitives) primitive.morphTargetInfluences![index] = weight;
      });
      for (const bone of player.bones()) {
        const { quaternion, position } = nodes[bone];
        quaternion.fromArray(player.turnBone(bone, quaternion.toArray()));
        position.fromArray(player.shiftBone(bone, position.toArray()));
      }
    },
  };
}

/** The loader changes names to suit its animation paths, and keeps the file's own here. */
function nameOf(node: Object3D): string {
  return node.userData.name ?? node.name;
}

function isPrimitive(node: Object3D): boolean {
  return "isMesh" in node && node.userData.name === undefined && node.parent?.userData.name !== undefined;
}

function partsOf(nodes: Object3D[], root: Object3D): Part[] {
  const parts = new Map<Object3D, Part>();
  let firstShape = 0;
  for (const mesh of nodes as Mesh[]) {
    if (!mesh.morphTargetInfluences?.length) continue;
    const owner = isPrimitive(mesh) ? mesh.parent! : mesh;
    if (!parts.has(owner)) {
      // Many VRM 0 files name their shapes only on the primitives, where the loader does not look.
      const given: unknown[] = mesh.geometry.userData.targetNames ?? [];
      const names = mesh.morphTargetInfluences.map((_, index) => String(given[index] || `target_${index}`));
      for (const [name, index] of Object.entries(mesh.morphTargetDictionary ?? {})) {
        // A shape with no name is listed under its number.
        if (name !== String(index)) names[index] = name;
      }
      const lineage = [nameOf(owner)];
      for (let above = owner.parent; owner !== root && above && above !== root; above = above.parent) {
        lineage.unshift(nameOf(above));
      }
      parts.set(owner, { path: lineage.join("/"), names, primitives: [], firstShape });
      firstShape += names.length;
    }
    parts.get(owner)!.primitives.push(mesh);
  }
  return [...parts.values()];
}

function isEmpty({ geometry }: Mesh, index: number): boolean {
  const moves = geometry.morphAttributes.position?.[index];
  if (!moves) return true;
  for (let vertex = 0; vertex < moves.count; vertex++) {
    if (moves.getX(vertex) || moves.getY(vertex) || moves.getZ(vertex)) return false;
  }
  return true;
}

/** They say where the neck is, on a model that has no bone for it. */
function pointsOf(meshes: Mesh[], root: Object3D): Float32Array {
  const countOf = (mesh: Mesh) => mesh.geometry.attributes.position?.count ?? 0;
  const points = new Float32Array(3 * meshes.reduce((sum, mesh) => sum + countOf(mesh), 0));
  const point = root.position.clone();
  let at = 0;
  for (const mesh of meshes) {
    const toRoot = root.matrixWorld.clone().invert().multiply(mesh.matrixWorld);
    for (let vertex = 0; vertex < countOf(mesh); vertex++, at += 3) {
      mesh.getVertexPosition(vertex, point).applyMatrix4(toRoot).toArray(points, at);
    }
  }
  // A part that is hidden by a scale of zero has no place.
  return points.every(Number.isFinite) ? points : new Float32Array();
}

function boneOf(node: Object3D, nodes: Object3D[], vrm?: VRM): Bone {
  const holdsMesh = "isMesh" in node || node.children.some(isPrimitive);
  return {
    name: isPrimitive(node) ? "" : nameOf(node),
    parent: nodes.indexOf(node.parent!),
    kind: "isBone" in node ? "joint" : holdsMesh ? "mesh" : "group",
    role: ROLES.find((role) => vrm?.humanoid.getRawBoneNode(role) === node),
    rotation: node.quaternion.toArray(),
    position: node.position.toArray(),
  };
}

function expressionsOf(vrm: VRM, parts: Part[]): Expression[] {
  const expressions = (vrm.expressionManager?.expressions ?? []).map((expression) => ({
    name: expression.expressionName,
    shapes: (expression.binds as VRMExpressionMorphTargetBind[]).flatMap(({ primitives, index, weight }) => {
      const part = parts.find((each) => primitives?.some((primitive) => each.primitives.includes(primitive)));
      return part && index < part.names.length ? [[part.firstShape + index, weight] as [number, number]] : [];
    }),
    isBinary: expression.isBinary,
    overrides: [expression.overrideMouth, expression.overrideBlink, expression.overrideLookAt],
  }));
  return expressions.filter(({ shapes }) => shapes.length > 0);
}
