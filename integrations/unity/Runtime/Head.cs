using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Mouthpiece
{
    /// <summary>The blendshapes and transforms below a character's root, numbered as its player numbers them.</summary>
    sealed class Head
    {
        static readonly HumanBodyBones[] Roles =
            { HumanBodyBones.Neck, HumanBodyBones.Head, HumanBodyBones.LeftEye, HumanBodyBones.RightEye, HumanBodyBones.Jaw };

        readonly Player player;
        readonly List<Action<float>> shapeSetters = new List<Action<float>>();
        readonly List<Transform> bones;
        // Made once, so that a frame leaves no garbage.
        readonly Action<int, float> setShape;
        readonly Action<int> turnBone;

        public Head(Transform root, Player player, string bindingsJson)
        {
            this.player = player;
            setShape = (shape, weight) => shapeSetters[shape](weight);
            turnBone = TurnBone;
            bones = root.GetComponentsInChildren<Transform>(true).Where(each => each != root).ToList();
            var renderers = root.GetComponentsInChildren<SkinnedMeshRenderer>(true).Where(each => each.sharedMesh != null).ToList();
            using (var face = new Face(Axes.Unity))
            {
                foreach (var renderer in renderers)
                {
                    AddShapes(face, renderer);
                    face.AddPoints(Corners(renderer, root), renderer.sharedMesh.blendShapeCount > 0);
                }
                AddBones(face, root.GetComponent<Animator>(), new HashSet<Transform>(renderers.SelectMany(each => each.bones)));
                if (!player.Bind(face, bindingsJson))
                    Debug.LogWarning($"Mouthpiece found no mouth shape or jaw bone on {root.name}. Bind it in the studio.", root);
            }
        }

        public void Apply()
        {
            player.ForEachShape(setShape);
            player.ForEachBone(turnBone);
        }

        void AddShapes(Face face, SkinnedMeshRenderer renderer)
        {
            var mesh = renderer.sharedMesh;
            if (mesh.blendShapeCount == 0) return;
            face.AddMesh(renderer.name);
            foreach (var index in Enumerable.Range(0, mesh.blendShapeCount))
            {
                // It is 100 on FBX meshes, and 1 on glTFast's.
                var fullWeight = mesh.GetBlendShapeFrameWeight(index, mesh.GetBlendShapeFrameCount(index) - 1);
                face.AddShape(mesh.GetBlendShapeName(index));
                shapeSetters.Add(weight => { if (renderer != null) renderer.SetBlendShapeWeight(index, weight * fullWeight); });
            }
        }

        void AddBones(Face face, Animator animator, HashSet<Transform> joints)
        {
            var roles = animator != null && animator.isHuman ? Roles : new HumanBodyBones[0];
            foreach (var bone in bones)
            {
                var kind = joints.Contains(bone) ? BoneKind.Joint : bone.GetComponent<Renderer>() != null ? BoneKind.Mesh : BoneKind.Group;
                var role = roles.Where(each => animator.GetBoneTransform(each) == bone).Select(each => each.ToString()).FirstOrDefault();
                var at = bone.localPosition;
                face.AddBone(bone.name, bones.IndexOf(bone.parent), kind, RotationOf(bone), at.x, at.y, at.z, role);
            }
        }

        void TurnBone(int bone)
        {
            if (bones[bone] == null) return;
            var turned = player.TurnBone(bone, RotationOf(bones[bone]));
            bones[bone].localRotation = new Quaternion(turned.X, turned.Y, turned.Z, turned.W);
            var shifted = player.ShiftBone(bone, PointOf(bones[bone].localPosition));
            bones[bone].localPosition = new Vector3(shifted.X, shifted.Y, shifted.Z);
        }

        /// <summary>Of a mesh's box. At rest, all of a skin's bones put a vertex in the same place, so its first will do.</summary>
        static Point[] Corners(SkinnedMeshRenderer renderer, Transform root)
        {
            var mesh = renderer.sharedMesh;
            var isSkinned = renderer.bones.Length > 0 && renderer.bones[0] != null && mesh.bindposes.Length > 0;
            var toWorld = isSkinned ? renderer.bones[0].localToWorldMatrix * mesh.bindposes[0] : renderer.transform.localToWorldMatrix;
            var toRoot = root.worldToLocalMatrix * toWorld;
            var ends = new[] { mesh.bounds.min, mesh.bounds.max };
            return (from a in ends from b in ends from c in ends select PointOf(toRoot.MultiplyPoint3x4(new Vector3(a.x, b.y, c.z)))).ToArray();
        }

        static Point PointOf(Vector3 at) => new Point(at.x, at.y, at.z);

        static Rotation RotationOf(Transform bone)
        {
            var rotation = bone.localRotation;
            return new Rotation(rotation.x, rotation.y, rotation.z, rotation.w);
        }
    }
}
