using System;
using System.IO;
using System.Linq;
using Dhmap;

// The library's exact-byte cases that hold a whole map. tests/suite/case_file.rs describes their files.
static class CaseTests
{
    static readonly Func<string, string>[] Forms = { text => text, text => "\uFEFF" + text.Replace("\n", "\r\n") };

    static string[] Split(string text, string separator) => text.Split(new[] { separator }, StringSplitOptions.None);

    public static void EachCaseGivesItsExactBytes()
    {
        var cases = Directory.GetFiles("tests/cases", "*.txt").SelectMany(file => Split(File.ReadAllText(file), "\n=== ").Skip(1))
            .Where(text => text.Contains("\n--- map\n")).ToList();
        Assert.That(cases.Count > 100, "the cases are found");
        foreach (var text in cases)
        {
            try
            {
                Array.ForEach(Forms, form => Run(Split(text, "\n--- ").Skip(1).ToArray(), form));
            }
            catch (Exception failure)
            {
                throw new Exception(text, failure);
            }
        }
    }

    static void Run(string[] sections, Func<string, string> form)
    {
        Func<string, string> find = key => sections.FirstOrDefault(section => section.Split(' ', '\n')[0] == key);
        Func<string, string[]> words = key => find(key)?.Split('\n')[0].Split(' ').Skip(1).ToArray() ?? new string[0];
        Func<string, string> body = key => find(key) == null ? null : find(key).Substring(key.Length + 1).TrimEnd('\n') + "\n";

        var before = form(body("map"));
        var style = (Style)Enum.Parse(typeof(Style), words("style").FirstOrDefault() ?? "Native", true);
        Action run = () => Check(before, style, find("forced") != null, body, form);
        if (find("refused") == null) run();
        else Assert.Refused(words("refused")[0], run);
    }

    static void Check(string before, Style style, bool force, Func<string, string> body, Func<string, string> form)
    {
        using (var map = Map.Parse(before, new Settings(style)))
        {
            map.SetForce(force);
            if (body("compiled") != null)
            {
                using (var compiled = Map.Parse(body("compiled"))) map.SetCompiled(compiled);
            }
            var saved = form(body("saved") ?? body("map"));
            try
            {
                var changes = body("edits") == null ? map.Patch(body("patch")) : map.Apply(body("edits"));
                Assert.Equal(saved, Support.Replay(before, changes.TextEdits));
            }
            finally
            {
                Assert.Equal(saved, map.Text);
            }
        }
    }
}
