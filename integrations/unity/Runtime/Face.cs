using System;
using static Mouthpiece.Native;

namespace Mouthpiece
{
    /// <summary>Whose directions a face's topmost bones are in.</summary>
    public enum Axes { Gltf, Vrm0, Unity, Blender, Unreal }

    /// <summary>A part of a skeleton, a node that only holds others, or a node that holds a mesh.</summary>
    public enum BoneKind { Joint, Group, Mesh }

    /// <summary>A quaternion.</summary>
    public struct Rotation
    {
        public float X, Y, Z, W;

        public Rotation(float x, float y, float z, float w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }
    }

    /// <summary>A place.</summary>
    public struct Point
    {
        public float X, Y, Z;

        public Point(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }
    }

    /// <summary>A character's shapes and bones. Each kind is counted from 0, in the order in which it is added.</summary>
    public sealed class Face : IDisposable
    {
        internal readonly FaceHandle Handle;

        public Face(Axes axes) => Check(mouthpiece_face_new(axes, out Handle));

        public void Dispose() => Handle.Dispose();

        /// <summary>The shapes that follow are this mesh's.</summary>
        public void AddMesh(string path) => Check(mouthpiece_face_add_mesh(Handle, Utf8(path)));

        /// <summary>An empty shape is one that moves no vertex.</summary>
        public void AddShape(string name, bool isEmpty = false) => Check(mouthpiece_face_add_shape(Handle, Utf8(name), isEmpty));

        /// <summary>
        /// Adds a mesh's vertices at rest, or the corners of its box, in the space of the topmost bones. A model that has no
        /// head or neck bone needs them to turn. They belong to the mesh that was added last, or to one without shapes.
        /// </summary>
        public void AddPoints(Point[] points, bool isLastMesh) => Check(mouthpiece_face_add_points(Handle, points, (UIntPtr)points.Length, isLastMesh));

        /// <summary>
        /// Adds a bone at rest, after its parent; a topmost bone's is -1. A role is a humanoid's name for it, such as LeftEye.
        /// </summary>
        public void AddBone(string name, int parent, BoneKind kind, Rotation rotation, float x, float y, float z, string role = null)
        {
            var rest = new[] { rotation.X, rotation.Y, rotation.Z, rotation.W, x, y, z };
            Check(mouthpiece_face_add_bone(Handle, Utf8(name), parent, kind, Utf8(role), rest));
        }
    }
}
