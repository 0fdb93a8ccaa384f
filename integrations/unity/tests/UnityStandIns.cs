// As much of Unity as the component uses, written from its scripting manual. The test steps the mixer by hand.

using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class Object
    {
        public string name = "";
        public static void Destroy(Object unused) { }
    }

    public class Component : Object
    {
        public Transform transform;

        public T GetComponent<T>() => transform.Components.OfType<T>().FirstOrDefault();

        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            transform.Components.OfType<T>().Concat(transform.Children.SelectMany(child => child.GetComponentsInChildren<T>(true))).ToArray();
    }

    public class Transform : Component
    {
        public readonly List<Component> Components = new List<Component>();
        public readonly List<Transform> Children = new List<Transform>();
        public Transform parent;
        public Vector3 localPosition;
        public Matrix4x4 localToWorldMatrix, worldToLocalMatrix;
        public Quaternion localRotation = new Quaternion(0, 0, 0, 1);

        public Transform(string name, Transform parent)
        {
            this.name = name;
            this.parent = parent;
            parent?.Children.Add(this);
            Add(this);
        }

        public T Add<T>(T component) where T : Component
        {
            component.transform = this;
            component.name = name;
            Components.Add(component);
            return component;
        }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Bounds { public Vector3 min, max; }

    /// <summary>Everything in the tests is at the origin when it is bound.</summary>
    public struct Matrix4x4
    {
        public static Matrix4x4 operator *(Matrix4x4 left, Matrix4x4 right) => left;
        public Vector3 MultiplyPoint3x4(Vector3 point) => point;
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    }

    public class Mesh : Object
    {
        public string[] Shapes;
        public Bounds bounds;
        public Matrix4x4[] bindposes = new Matrix4x4[0];
        public int blendShapeCount => Shapes.Length;
        public string GetBlendShapeName(int shape) => Shapes[shape];
        public int GetBlendShapeFrameCount(int shape) => 1;
        public float GetBlendShapeFrameWeight(int shape, int frame) => 100;
    }

    public class Renderer : Component { }

    public class SkinnedMeshRenderer : Renderer
    {
        public readonly Dictionary<int, float> Weights = new Dictionary<int, float>();
        public Mesh sharedMesh;
        public Transform[] bones;
        public void SetBlendShapeWeight(int shape, float weight) => Weights[shape] = weight;
    }

    public enum HumanBodyBones { Neck, Head, LeftEye, RightEye, Jaw }

    public class Animator : Component
    {
        public Transform HeadBone;
        public bool isHuman => true;
        public Transform GetBoneTransform(HumanBodyBones role) => role == HumanBodyBones.Head ? HeadBone : null;
    }

    public enum AudioClipLoadType { DecompressOnLoad, CompressedInMemory, Streaming }
    public enum AudioDataLoadState { Unloaded, Loading, Loaded, Failed }

    public class AudioClip : Object
    {
        public AudioClipLoadType loadType;
        public AudioDataLoadState loadState = AudioDataLoadState.Loaded;
        public float[] Data;
        public int channels, frequency;
        public int samples => Data.Length / channels;

        public static AudioClip Create(string name, int samples, int channels, int frequency, bool stream) =>
            new AudioClip { Data = new float[samples * channels], channels = channels, frequency = frequency };

        public bool SetData(float[] data, int offset) { data.CopyTo(Data, offset); return true; }
        public bool GetData(float[] data, int offset) { Data.CopyTo(data, offset); return true; }
    }

    public class AudioSource : Component
    {
        public AudioClip clip;
        public bool loop, isPlaying;
        public int timeSamples;
        public void Play() { isPlaying = true; timeSamples = 0; }
        public void Stop() { isPlaying = false; timeSamples = 0; }
    }

    public static class AudioSettings
    {
        public static int outputSampleRate => 48000;
        public static void GetDSPBufferSize(out int frames, out int buffers) { frames = 480; buffers = 2; }
    }

    public static class AudioListener { public static bool pause; }
    public static class Time { public static double realtimeSinceStartupAsDouble; }

    public static class Debug
    {
        public static readonly List<string> Warnings = new List<string>();
        public static void LogWarning(string message, Object context) => Warnings.Add(message);
    }

    public class MonoBehaviour : Component { }
    public class TextAsset : Object { public string text; }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class RequireComponent : Attribute { public RequireComponent(Type type) { } }
}
