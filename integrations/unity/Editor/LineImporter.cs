using System.IO;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Mouthpiece
{
    /// <summary>Makes a .mpline file a TextAsset, for MouthpieceSpeaker.Speak.</summary>
    [ScriptedImporter(1, "mpline")]
    public sealed class LineImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            var line = new TextAsset(File.ReadAllText(context.assetPath));
            context.AddObjectToAsset("line", line);
            context.SetMainObject(line);
        }
    }
}
