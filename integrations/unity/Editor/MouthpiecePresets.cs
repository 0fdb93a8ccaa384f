// Moves Mouthpiece presets to and from a TryllLipSync component or a ConvaiFacialCompositionProfile.
// Members are found by reflection on their documented names, so this file needs neither package.
// It also works alone, in any folder named Editor. MIT OR Apache-2.0.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
#if UNITY_EDITOR
using UnityEditor;
using UnityEngine;
#endif

namespace Mouthpiece
{
    using Json = Dictionary<string, object>;
    // The documented member for each key of a preset.
    using Members = Dictionary<string, string>;

    /// <summary>Each method reports, in plain words, whatever it could not carry over.</summary>
    public static class MouthpiecePresets
    {
        const int Version = 1;

        static readonly Members LipSyncSettings = new Members
        {
            ["clock.smooth"] = "SmoothPlaybackClock",
            ["clock.window_s"] = "ClockWindowSeconds",
            ["clock.lead_trim_ms"] = "OutputLeadTrimMs",
            ["clock.compensate_latency"] = "CompensateOutputLatency",
            ["envelope.sync_offset_ms"] = "SyncOffsetMs",
            ["envelope.intensity"] = "Intensity",
            ["envelope.attack_decay_ms"] = "AttackDecayMs",
            ["envelope.smoothing_per_s"] = "SmoothingPerSecond",
            ["envelope.closure_smoothing_per_s"] = "ClosureSmoothingPerSecond",
            ["envelope.max_hold_ms"] = "MaxHoldMs",
            ["envelope.compensate_lag"] = "CompensateSmoothingLag",
        };

        static readonly Members ProfileSettings = new Members
        {
            ["composition.speech_ramp_up_s"] = "SpeechRampUpDuration",
            ["composition.speech_ramp_down_s"] = "SpeechRampDownDuration",
            ["composition.global_normalization"] = "EnableGlobalNormalization",
            ["composition.patterns.mouth"] = "MouthPatterns",
            ["composition.patterns.jaw"] = "JawPatterns",
            ["composition.patterns.brow"] = "BrowPatterns",
            ["composition.patterns.eye"] = "EyePatterns",
            ["composition.patterns.cheek"] = "CheekPatterns",
            ["composition.mesh_patterns.head"] = "HeadMeshPatterns",
            ["composition.mesh_patterns.secondary"] = "SecondaryMeshPatterns",
            ["composition.mesh_patterns.tertiary"] = "TertiaryMeshPatterns",
        };

        static readonly string[] Regions = { "Mouth", "Jaw", "Brow", "Eye", "Cheek", "Other" };

        static readonly Members RegionSettings = new Members
        {
            ["idle_emotion"] = "IdleEmotionWeight",
            ["speaking_emotion"] = "SpeakingEmotionWeight",
            ["idle_lip_sync"] = "IdleLipSyncWeight",
            ["speaking_lip_sync"] = "SpeakingLipSyncWeight",
            ["idle_custom"] = "IdleCustomWeight",
            ["speaking_custom"] = "SpeakingCustomWeight",
            ["normalize"] = "EnableNormalization",
            ["mode"] = "Mode",
        };

        /// <summary>Applies a preset's clock, envelope and poses to a TryllLipSync.</summary>
        public static List<string> ApplyToLipSync(string json, object lipSync) => WithPreset(json, (preset, report) =>
        {
            Apply(preset, "", LipSyncSettings, lipSync, report);
            ApplyPoses(preset, lipSync, report);
            if (true.Equals(At(preset, "engine_compatible"))) return;
            foreach (var addition in new[] { "seal_closures", "align_closures" })
                if (true.Equals(At(preset, "articulation." + addition)))
                    report.Add($"The engine has nothing like {addition}. Turn on Engine-compatible in Mouthpiece to see what it will play.");
        });

        /// <summary>Applies a preset's composition to a ConvaiFacialCompositionProfile.</summary>
        public static List<string> ApplyToProfile(string json, object profile) => WithPreset(json, (preset, report) =>
        {
            if (At(preset, "composition") == null)
            {
                report.Add("composition is not in the preset, so the profile was left as it was.");
                return;
            }
            Apply(preset, "", ProfileSettings, profile, report);
            foreach (var region in Regions)
            {
                var slot = RegionSlot(profile, region, report);
                if (slot == null) continue;
                // A struct comes out as a copy, so it must be put back.
                var config = slot.Get();
                Apply(preset, RegionKey(region), RegionSettings, config, report);
                slot.Set(config);
            }
        });

        /// <summary>A preset from a component, a profile or both. Either may be null.</summary>
        public static string Read(object lipSync, object profile, List<string> report)
        {
            var preset = new Json { ["version"] = Version };
            if (lipSync != null)
            {
                preset["engine_compatible"] = true;
                Read(preset, "", LipSyncSettings, lipSync, report);
                var map = Slot.Find(lipSync, report, "Map");
                if (map != null) preset["poses"] = ReadPoses(CurrentPoses(lipSync, map), report);
            }
            if (profile != null)
            {
                Read(preset, "", ProfileSettings, profile, report);
                foreach (var region in Regions)
                {
                    var slot = RegionSlot(profile, region, report);
                    if (slot != null) Read(preset, RegionKey(region), RegionSettings, slot.Get(), report);
                }
            }
            return Print(preset, "") + "\n";
        }

        /// <summary>A rig's shapes, in the form that Mouthpiece opens as a face.</summary>
        public static string ShapeList(IEnumerable<string[]> pathsAndShapes) =>
            "# Mouthpiece shape list: mesh path, tab, shape name\n" + string.Concat(pathsAndShapes.Select(pair => Row(pair)));

        /// <summary>A row of a shape list. The kind is joint, mesh or group, and the role is a humanoid's or empty.</summary>
        public static string BoneRow(string path, string kind, string role, float[] rotation, float[] position) =>
            Row("#bone", path, kind, role, Spaced(rotation), Spaced(position));

        /// <summary>A row of a shape list, with the box around some points.</summary>
        public static string BoxRow(string path, float[][] points) => Row("#box", path,
            Spaced(Enumerable.Range(0, 3).Select(axis => points.Min(point => point[axis]))),
            Spaced(Enumerable.Range(0, 3).Select(axis => points.Max(point => point[axis]))));

        static string Row(params string[] cells) => string.Join("\t", cells.Select(cell => Regex.Replace(cell, @"\p{Cc}", " "))) + "\n";

        static string Spaced(IEnumerable<float> numbers) =>
            string.Join(" ", numbers.Select(number => number.ToString("R", CultureInfo.InvariantCulture)));

        static string RegionKey(string region) => "composition.regions." + region.ToLowerInvariant() + ".";

        static Slot RegionSlot(object profile, string region, List<string> report) =>
            Slot.Find(profile, report, region + "Config", region, region + "Region");

        static void Apply(Json preset, string prefix, Members settings, object target, List<string> report)
        {
            foreach (var setting in settings)
            {
                var value = At(preset, prefix + setting.Key);
                if (value == null) report.Add($"{prefix}{setting.Key} is not in the preset, so {setting.Value} was left as it was.");
                else Slot.Find(target, report, setting.Value)?.Set(value);
            }
        }

        static void Read(Json preset, string prefix, Members settings, object source, List<string> report)
        {
            foreach (var setting in settings)
            {
                var value = Slot.Find(source, report, setting.Value)?.Get();
                if (value == null) continue;
                var keys = (prefix + setting.Key).Split('.');
                var group = keys.Take(keys.Length - 1).Aggregate(preset,
                    (outer, key) => (Json)(outer[key] = At(outer, key) ?? new Json()));
                group[keys.Last()] = value;
            }
        }

        // Poses

        /// <summary>An empty map stands for the built-in table.</summary>
        static IEnumerable CurrentPoses(object lipSync, Slot map)
        {
            if (map.Get() is IList poses && poses.Count > 0) return poses;
            return lipSync.GetType().GetMethod("BuildDefaultOculusArkitMap")?.Invoke(null, null) as IEnumerable ?? new object[0];
        }

        static Json ReadPoses(IEnumerable poses, List<string> report)
        {
            var table = new Json();
            foreach (var pose in poses)
            {
                var channels = new Json();
                foreach (var entry in Slot.Find(pose, report, "Channels")?.Get() as IEnumerable ?? new object[0])
                    if (Slot.Find(entry, report, "Channel")?.Get() is string name)
                        channels[name] = Slot.Find(entry, report, "Weight")?.Get() ?? 0f;
                var viseme = Slot.Find(pose, report, "Viseme");
                if (viseme != null) table[viseme.Get().ToString()] = channels;
            }
            return table;
        }

        static void ApplyPoses(Json preset, object lipSync, List<string> report)
        {
            var given = At(preset, "poses") as Json;
            if (given == null) report.Add("poses is not in the preset, so Map was left as it was.");
            var map = given == null ? null : Slot.Find(lipSync, report, "Map");
            if (map == null) return;
            var table = ReadPoses(CurrentPoses(lipSync, map), report);
            foreach (var pose in given) table[pose.Key] = AsPlayed((Json)pose.Value, preset);
            map.Set(NewList(map.Type, table, (pose, entry) =>
            {
                Slot.Find(pose, report, "Viseme")?.Set(entry.Key);
                var channels = Slot.Find(pose, report, "Channels");
                channels?.Set(NewList(channels.Type, (Json)entry.Value, (channel, weight) =>
                {
                    Slot.Find(channel, report, "Channel")?.Set(weight.Key);
                    Slot.Find(channel, report, "Weight")?.Set(weight.Value);
                }));
            }));
        }

        /// <summary>The engine has no jaw strength, lip strength or mouthClose limit, so they go into the pose.</summary>
        static Json AsPlayed(Json pose, Json preset)
        {
            Func<string, double> strength = channel =>
            {
                if (Regex.IsMatch(channel, "^(eye|brow|cheek|nose)[A-Z][a-zA-Z]+$")) return 1;
                var isJaw = channel == "mouthClose" || Slot.Fold(channel).Contains("jaw");
                return At(preset, isJaw ? "articulation.jaw_strength" : "articulation.lip_strength") as double? ?? 1;
            };
            var played = pose.ToDictionary(entry => entry.Key, entry => (object)Math.Min(1, (double)entry.Value * strength(entry.Key)));
            if (true.Equals(At(preset, "articulation.limit_mouth_close")) && At(played, "mouthClose") is double close)
                played["mouthClose"] = Math.Min(close, At(played, "jawOpen") as double? ?? 0);
            return played;
        }

        /// <summary>An array or a List, with one new item for each entry.</summary>
        static object NewList(Type type, Json entries, Action<object, KeyValuePair<string, object>> fill)
        {
            var itemType = type.GetElementType() ?? type.GetGenericArguments()[0];
            var items = new ArrayList();
            foreach (var entry in entries)
            {
                var item = Activator.CreateInstance(itemType, true);
                fill(item, entry);
                items.Add(item);
            }
            var array = items.ToArray(itemType);
            return type.IsArray ? array : Activator.CreateInstance(type, new object[] { array });
        }

        // JSON

        static List<string> WithPreset(string json, Action<Json, List<string>> apply)
        {
            var report = new List<string>();
            try
            {
                var tokens = new Queue<string>(Regex.Matches(json, @"""(?:[^""\\]|\\.)*""|[\w.+-]+|[^\s\uFEFF]").Cast<Match>().Select(token => token.Value));
                var preset = Parse(tokens) as Json ?? throw new FormatException("a preset is a JSON object");
                if (At(preset, "version") is double version && version > Version)
                    report.Add($"It is a version {version} preset, and this script reads up to version {Version}. Nothing was changed.");
                else apply(preset, report);
            }
            catch (Exception error) when (error is ArgumentException || error is InvalidCastException || error is FormatException)
            {
                report.Add("It is not a preset: " + error.Message);
            }
            return report.Distinct().ToList();
        }

        /// <summary>Unity's own JSON reader cannot read a dictionary. A preset has no lists.</summary>
        static object Parse(Queue<string> tokens)
        {
            Func<string> next = () => tokens.Count > 0 ? tokens.Dequeue() : throw new FormatException("the file is truncated");
            var token = next();
            if (token == "null") return null;
            if (token == "true" || token == "false") return token == "true";
            if (token.Length > 1 && token[0] == '"') return Regex.Unescape(token.Substring(1, token.Length - 2));
            if (double.TryParse(token, NumberStyles.Float, CultureInfo.InvariantCulture, out var number)) return number;
            if (token != "{") throw new FormatException("it has an unexpected " + token);
            var entries = new Json();
            while (tokens.FirstOrDefault() != "}")
            {
                var key = (entries.Count == 0 || next() == ",") ? Parse(tokens) as string : null;
                if (key == null || next() != ":") throw new FormatException("a comma, a key or a colon is missing");
                entries[key] = Parse(tokens);
            }
            next();
            return entries;
        }

        static object At(Json json, string path) => path.Split('.').Aggregate((object)json,
            (outer, key) => outer is Json entries && entries.TryGetValue(key, out var inner) ? inner : null);

        static string Print(object value, string indent)
        {
            if (value is Json entries)
                return "{" + string.Join(",", entries.Select(entry =>
                    "\n" + indent + "  " + Print(entry.Key, "") + ": " + Print(entry.Value, indent + "  "))) + "\n" + indent + "}";
            if (value is bool isOn) return isOn ? "true" : "false";
            var text = Convert.ToString(value, CultureInfo.InvariantCulture);
            if (!(value is string || value is Enum)) return text;
            return "\"" + Regex.Replace(text, @"[""\\\p{Cc}]", found => "\\u" + ((int)found.Value[0]).ToString("x4")) + "\"";
        }

        /// <summary>A field or property of one object.</summary>
        sealed class Slot
        {
            const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

            object owner;
            FieldInfo field;
            PropertyInfo property;
            List<string> report;

            public Type Type => field?.FieldType ?? property.PropertyType;

            /// <summary>Makes Intensity, _intensity, m_Intensity and an automatic property's field the same.</summary>
            public static string Fold(string name) => Regex.Replace(name, @"^m_|k__BackingField$|[\W_]", "").ToLowerInvariant();

            /// <summary>A field comes first: that is what Unity saves, and many properties only read one.</summary>
            public static Slot Find(object owner, List<string> report, params string[] names)
            {
                var members = new List<MemberInfo>();
                for (var type = owner.GetType(); type != null; type = type.BaseType) members.AddRange(type.GetMembers(Declared));
                var found = names.SelectMany(name => members.Where(member => Fold(member.Name) == Fold(name))).ToList();
                var slot = new Slot
                {
                    owner = owner,
                    report = report,
                    field = found.OfType<FieldInfo>().FirstOrDefault(),
                    property = found.OfType<PropertyInfo>().FirstOrDefault(),
                };
                if (slot.field != null || slot.property != null) return slot;
                report.Add($"{owner.GetType().Name} has no member {names[0]}.");
                return null;
            }

            public object Get() => field != null ? field.GetValue(owner) : property.GetValue(owner);

            public void Set(object value)
            {
                var name = owner.GetType().Name + "." + (field?.Name ?? property.Name);
                try
                {
                    value = Type.IsEnum ? Enum.Parse(Type, value.ToString(), true) : Convert.ChangeType(value, Type, CultureInfo.InvariantCulture);
                    if (field != null) field.SetValue(owner, value);
                    else if (property.CanWrite) property.SetValue(owner, value);
                    else report.Add(name + " is read-only.");
                }
                catch (Exception error) when (error is ArgumentException || error is InvalidCastException || error is FormatException)
                {
                    report.Add($"{name} cannot be set to {value}.");
                }
            }
        }
    }

#if UNITY_EDITOR
    static class MouthpieceMenus
    {
        const string LipSync = "CONTEXT/TryllLipSync/", Profile = "CONTEXT/ConvaiFacialCompositionProfile/";

        [MenuItem(LipSync + "Apply Mouthpiece Preset...")]
        [MenuItem(Profile + "Apply Mouthpiece Preset...")]
        static void Apply(MenuCommand command)
        {
            var target = command.context;
            var path = EditorUtility.OpenFilePanel("Apply preset", "", "json");
            if (path == "") return;
            Undo.RecordObject(target, "Apply Mouthpiece preset");
            var json = File.ReadAllText(path);
            var report = target is Component ? MouthpiecePresets.ApplyToLipSync(json, target) : MouthpiecePresets.ApplyToProfile(json, target);
            report.ForEach(line => Debug.LogWarning(line, target));
            PrefabUtility.RecordPrefabInstancePropertyModifications(target);
            EditorUtility.SetDirty(target);
        }

        [MenuItem(LipSync + "Save as Mouthpiece Preset...")]
        [MenuItem(Profile + "Save as Mouthpiece Preset...")]
        static void SavePreset(MenuCommand command)
        {
            var report = new List<string>();
            Save(command.context.name, "json", MouthpiecePresets.Read(command.context as Component, command.context as ScriptableObject, report));
            report.ForEach(line => Debug.LogWarning(line, command.context));
        }

        [MenuItem("CONTEXT/Transform/Save Shape List for Mouthpiece...")]
        static void SaveShapes(MenuCommand command)
        {
            var root = (Transform)command.context;
            var renderers = root.GetComponentsInChildren<SkinnedMeshRenderer>(true).Where(each => each.sharedMesh != null).ToList();
            var shapes = from renderer in renderers
                         from index in Enumerable.Range(0, renderer.sharedMesh.blendShapeCount)
                         select new[] { PathOf(renderer.transform, root), renderer.sharedMesh.GetBlendShapeName(index) };
            var joints = new HashSet<Transform>(renderers.SelectMany(each => each.bones));
            var bones = root.GetComponentsInChildren<Transform>(true).Where(each => each != root).Select(each => BoneRow(each, root, joints));
            var boxes = renderers.Select(each => MouthpiecePresets.BoxRow(PathOf(each.transform, root), Corners(each, root)));
            Save(root.name, "txt", MouthpiecePresets.ShapeList(shapes) + string.Concat(bones.Concat(boxes)));
        }

        static string PathOf(Transform below, Transform root) => AnimationUtility.CalculateTransformPath(below, root);

        static string BoneRow(Transform bone, Transform root, HashSet<Transform> joints)
        {
            var kind = joints.Contains(bone) ? "joint" : bone.GetComponent<Renderer>() != null ? "mesh" : "group";
            var animator = root.GetComponent<Animator>();
            var roles = new[] { HumanBodyBones.Neck, HumanBodyBones.Head, HumanBodyBones.LeftEye, HumanBodyBones.RightEye, HumanBodyBones.Jaw };
            var role = string.Concat(roles.Where(each => animator != null && animator.isHuman && animator.GetBoneTransform(each) == bone));
            var turn = bone.localRotation;
            return MouthpiecePresets.BoneRow(PathOf(bone, root), kind, role, new[] { turn.x, turn.y, turn.z, turn.w }, Numbers(bone.localPosition));
        }

        /// <summary>As in the runtime's Head, which this file must work without.</summary>
        static float[][] Corners(SkinnedMeshRenderer renderer, Transform root)
        {
            var mesh = renderer.sharedMesh;
            var isSkinned = renderer.bones.Length > 0 && renderer.bones[0] != null && mesh.bindposes.Length > 0;
            var toWorld = isSkinned ? renderer.bones[0].localToWorldMatrix * mesh.bindposes[0] : renderer.transform.localToWorldMatrix;
            var toRoot = root.worldToLocalMatrix * toWorld;
            var ends = new[] { mesh.bounds.min, mesh.bounds.max };
            return (from a in ends from b in ends from c in ends select Numbers(toRoot.MultiplyPoint3x4(new Vector3(a.x, b.y, c.z)))).ToArray();
        }

        static float[] Numbers(Vector3 at) => new[] { at.x, at.y, at.z };

        static void Save(string name, string ending, string text)
        {
            var path = EditorUtility.SaveFilePanel("Save for Mouthpiece", "", name, ending);
            if (path != "") File.WriteAllText(path, text);
        }
    }
#endif
}
