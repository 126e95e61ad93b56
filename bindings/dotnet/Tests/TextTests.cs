using System;
using System.IO;
using System.Linq;
using System.Text;
using Dhmap;
using static Support;

static class TextTests
{
    const string Door = "\U0001F6AA";
    static readonly string Wide = Quoted($"\uFEFF[ // Tür 門 {Door}\r\n  {{ '$type': 'sound', 'name': '{Door}', 'gain': 1 }} ]");

    public static void AnEditCountsInUtf16WithTheByteOrderMark()
    {
        using (var map = Map.Parse(Wide))
        {
            Assert.Equal(Wide, map.Text);
            var edit = map.Apply(Edit.Patch(Door, Patch.Replace("/gain", 2))).TextEdits.Single();
            Assert.Items($"{Wide.IndexOf('1')} {Wide.IndexOf('1') + 1} 2", new object[] { edit.Start, edit.End, edit.NewText });
        }
    }

    public static void OffsetsStayTrueThroughManyEditsOfWideText()
    {
        var random = new Random(3);
        var letters = new[] { "a", "ü", "門", Door, "\U0001F6AB", "\n", "\"", "\\", "\0", "\u2028" };
        Func<string> word = () => string.Concat(Enumerable.Range(0, random.Next(5)).Select(_ => letters[random.Next(letters.Length)]));
        using (var map = Parse("\uFEFF['', /* é */ '', '門', '', '']"))
        {
            var text = map.Text;
            for (var round = 0; round < 300; round++)
            {
                var patch = Enumerable.Range(0, random.Next(3)).Select(_ => Patch.Replace("/" + random.Next(5), word()));
                var last = word();
                text = Replay(text, map.Patch(patch.Concat(new[] { Patch.Replace("/3", last) }).ToArray()).TextEdits);
                Assert.Equal(map.Text, text);
                Assert.Equal(last, map.Get("/3").AsString());
                Assert.Refused("test-failed", () => map.Patch(Patch.Replace("/0", word()), Patch.Test("/1", 0)));
            }
        }
    }

    public static void ASaveCountsInUtf16ByOffsetAndByLine()
    {
        using (var editor = EditorOf(Wide))
        {
            editor.Apply(Edit.Patch(Door, Patch.Replace("/gain", 2)), Edit.Rename(Door, "門"));
            var saved = editor.Save();
            Assert.Equal(Wide.Replace($"\"{Door}", "\"門").Replace('1', '2'), editor.Text);
            Assert.Equal(editor.Text, Replay(Wide, saved.TextEdits));
            var last = saved.LineEdits.Last();
            var column = Wide.Split('\n')[1].IndexOf('1');
            Assert.Items($"1 {column} {column + 1} 2", new object[] { last.Start.Line, last.Start.Column, last.End.Column, last.NewText });

            var stored = editor.Text;
            editor.Undo();
            Assert.Equal(Wide, Replay(stored, editor.Save().TextEdits));
        }
    }

    public static void TheRecordUnderACursorIsFoundByUtf16Offset()
    {
        using (var map = Map.Parse(Wide))
        {
            var inside = Enumerable.Range(-1, Wide.Length + 2).Where(offset => map.RecordAt(offset) != null);
            Assert.Items(string.Join(" ", Enumerable.Range(Wide.IndexOf('{'), Wide.IndexOf('}') + 1 - Wide.IndexOf('{'))), inside);
        }
    }

    public static void HalfASurrogatePairIsRefused()
    {
        Assert.Throws<ArgumentException>(() => Map.Parse("[\"\uD83D\"]"));
        using (var map = Map.Parse(Wide))
        {
            Assert.Throws<ArgumentException>(() => map.Apply(Edit.Rename(Door, "\uD83D")));
            Assert.Equal(Wide, map.Text);
        }
    }

    public static void AFileKeepsItsEncodingAndItsMark()
    {
        foreach (var encoding in new[] { Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode })
        {
            InFolder(folder =>
            {
                var path = Path.Combine(folder, $"Tür {Door}.dh-map");
                File.WriteAllBytes(path, encoding.GetBytes(Wide));
                using (var map = Map.Open(path))
                {
                    Assert.Equal(Wide, map.Text);
                    map.Patch(Patch.Replace("/0/gain", 2));
                    Assert.Items("True False", new[] { map.Save(), map.Save() });
                }
                Assert.That(File.ReadAllBytes(path).SequenceEqual(encoding.GetBytes(Wide.Replace('1', '2'))), "one digit changed");
            });
        }
    }
}
