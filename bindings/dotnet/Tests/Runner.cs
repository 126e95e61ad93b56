using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Dhmap;

// Runs each public method of each class named *Tests, from the repository's root. A test framework
// would be a package to download.
static class Runner
{
    // A decimal comma; a dotless i; a minus sign that is no hyphen; a decimal mark of its own.
    static readonly string[] Cultures = { "de-DE", "tr-TR", "sv-SE", "fa-IR" };

    static int Main()
    {
        var tests = typeof(Runner).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
        var failures = Cultures.Sum(culture => tests.Count(test => !Passes(test, culture)));
        Console.WriteLine($"{tests.Count} tests in {Cultures.Length} cultures, {failures} failed");
        return tests.Count > 0 && failures == 0 ? 0 : 1;
    }

    static bool Passes(MethodInfo test, string culture)
    {
        CultureInfo.CurrentCulture = new CultureInfo(culture);
        try
        {
            Assert.That(0.5.ToString() != "0.5", "the culture has its own way to write numbers");
            test.Invoke(null, null);
            return true;
        }
        catch (TargetInvocationException failure)
        {
            Console.WriteLine($"{test.Name} ({culture}): {failure.InnerException}");
            return false;
        }
    }
}

static class Assert
{
    public static void That(bool holds, string claim)
    {
        if (!holds) throw new Exception("It is not so that " + claim);
    }

    public static void Equal<T>(T wanted, T found) => That(Equals(wanted, found), $"\n{found}\nis\n{wanted}");

    // Compares the items, joined by spaces.
    public static void Items(string wanted, IEnumerable found) => Equal(wanted, string.Join(" ", found.Cast<object>()));

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new Exception("It throws no " + typeof(T).Name);
    }

    public static Diagnostic Refused(string code, Action action)
    {
        var refusal = Throws<DhmapException>(action);
        Equal(code, refusal.Code);
        return refusal.Diagnostics[0];
    }
}

static class Support
{
    public static string Harbor => File.ReadAllText("examples/harbor.dh-map");

    // JSON is easier to read in a C# string with single quotes.
    public static string Quoted(string text) => text.Replace('\'', '"');

    public static Map Parse(string text, Settings settings = null) => Map.Parse(Quoted(text), settings);

    public static Editor EditorOf(string text)
    {
        using (var map = Map.Parse(text)) return new Editor(map);
    }

    public static string Replay(string text, IEnumerable<TextEdit> edits) =>
        edits.Reverse().Aggregate(text, (before, edit) => before.Remove(edit.Start, edit.End - edit.Start).Insert(edit.Start, edit.NewText));

    public static void InFolder(Action<string> test)
    {
        var folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), "dhmap-" + Guid.NewGuid()));
        try
        {
            test(folder.FullName);
        }
        finally
        {
            folder.Delete(true);
        }
    }
}
