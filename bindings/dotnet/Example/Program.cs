using System;
using System.Globalization;
using System.IO;
using System.Linq;
using Dhmap;

// A level editor's loop, with a script in place of a mouse and a file watcher. It edits a copy of
// examples/harbor.dh-map, so run it from the repository's root. output.txt is what it prints.
static class Program
{
    static void Main()
    {
        // Here 0.3 is "0,3", which must never reach the map.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        var path = Path.GetTempFileName();
        try
        {
            File.Copy("examples/harbor.dh-map", path, true);
            using (var editor = Editor.Open(path)) Play(editor, path);
        }
        finally
        {
            File.Delete(path);
        }
    }

    static void Play(Editor editor, string path)
    {
        var opened = File.ReadAllBytes(path);

        Step(editor, "Toggle the gate", () => editor.Apply(Edit.Disable("gate")));

        editor.BeginGroup();
        foreach (var radius in new[] { 0.4f, 0f, 0.3f })
        {
            var shapes = editor.EffectiveCollider("buoy").Shapes.Select(shape => shape.WithRadius(radius));
            Step(editor, $"Drag the buoy's radius to {radius}", () => editor.Apply(Edit.Set("buoy").WithShapes(shapes)));
        }
        editor.EndGroup();

        var position = editor.Get("bollard", "/position").AsVec3().Translated(new Vec3(0, 0.1f, 0));
        Step(editor, "Raise the bollard", () => editor.Apply(Edit.Patch("bollard", Patch.Replace("/position", position))));
        Step(editor, "Save", () => Save(editor));

        Step(editor, "Undo it all", () => { while (editor.CanUndo) editor.Undo(); });
        Step(editor, "Save", () => Save(editor));
        Console.WriteLine($"  the file is the one that was opened: {File.ReadAllBytes(path).SequenceEqual(opened)}");

        Step(editor, "Toggle the gate", () => editor.Apply(Edit.Disable("gate")));
        File.WriteAllText(path, File.ReadAllText(path).Replace("\"state\": \"trigger\"", "\"state\": \"solid\""));
        Step(editor, "Save, after someone else made it solid", () => Save(editor));
        foreach (var conflict in editor.Conflicts())
        {
            Step(editor, "Keep our side", () => editor.Settle(conflict.Address, Side.Ours));
        }
        Step(editor, "Save", () => Save(editor));
    }

    // A refused call has changed nothing, so the loop shows why and goes on.
    static void Step(Editor editor, string name, Action action)
    {
        Console.WriteLine(name);
        try
        {
            action();
        }
        catch (DhmapException refusal)
        {
            Console.WriteLine($"  refused: {refusal.Code}");
        }
        foreach (var mark in editor.Marks())
        {
            Console.WriteLine($"  * {mark.Name}: {mark.RecordChange?.ToString() ?? string.Join(", ", mark.Fields)}");
        }
    }

    static void Save(Editor editor)
    {
        foreach (var edit in editor.Save().LineEdits)
        {
            Console.WriteLine($"  line {edit.Start.Line}, column {edit.Start.Column}: {edit.NewText}");
        }
    }
}
