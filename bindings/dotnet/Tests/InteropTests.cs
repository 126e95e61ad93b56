using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using Dhmap;
using static Support;

static class InteropTests
{
    public static void TheImportsAreTheFunctionsOfTheHeader()
    {
        var header = File.ReadAllText("bindings/c/include/dhmap.h");
        Func<string, string> managed = type => type.Contains("**") ? "IntPtr&"
            : type.Contains("*") ? Regex.Match(type, @"Dhmap(\w+)").Groups[1].Value + "Handle"
            : type.Contains("int32_t") ? "Int32"
            : type.Contains("size_t") ? "UIntPtr" : Regex.Match(type, @"Dhmap(\w+)").Groups[1].Value;
        // A handle that is being released can only be passed as its pointer.
        Func<string, string, string> argument = (name, type) => name.Contains("_free") && type.Contains("*") ? "IntPtr" : managed(type);
        var declared = Regex.Matches(header, @"(?m)^[a-z][\w ]* (dhmap_\w+)\(([^)]*)\);").Cast<Match>().Select(match =>
            match.Groups[1].Value + string.Concat(match.Groups[2].Value.Split(',').Select(type => " " + argument(match.Groups[1].Value, type))));
        var imported = typeof(Map).Assembly.GetType("Dhmap.Interop.Native").GetMethods(BindingFlags.NonPublic | BindingFlags.Static)
            .Select(method => method.Name + string.Concat(method.GetParameters().Select(parameter => " " + parameter.ParameterType.Name)));
        Assert.Items("", declared.Except(imported).Concat(imported.Except(declared)));
    }

    public static void ARefusalCarriesItsDiagnosticsAndChangesNothing()
    {
        var syntax = Assert.Throws<DhmapException>(() => Map.Parse("[\n 1 2,\n 3 4]"));
        Assert.Items("2 3", syntax.Diagnostics.Select(found => found.Line));
        Assert.That(Regex.IsMatch(syntax.Message, @"^2:\d: error\[syntax\]: .*\n3:\d: "), syntax.Message);
        Assert.Equal("missing.dh-map", Assert.Refused("io", () => Editor.Open("missing.dh-map")).File);
        Assert.Refused("empty-file", () => Map.Parse(""));

        using (var map = Map.Parse(Harbor))
        {
            var found = Assert.Refused("unknown-owner", () => map.Apply(Edit.Disable("gate"), Edit.Disable("gat")));
            Assert.That(found.EditIndex == 1 && found.Hint.Contains("gate"), found.ToString());
            Assert.Equal(Harbor, map.Text);
            Assert.Throws<InvalidOperationException>(() => map.Save());
        }
    }

    public static void OnlyTextThatTheCallerWroteHasLines()
    {
        var edit = Edit.Set("buoy").WithShapes(Shape.Sphere(new Vec3(), 0));
        using (var map = Map.Parse(Harbor))
        {
            var found = Assert.Refused("bad-size", () => map.Apply(Edit.Disable("gate"), edit));
            Assert.That(found.Line == null && found.Column == null && found.EditIndex == 1, found.ToString());
            Assert.Equal(3, Assert.Refused("bad-size", () => map.Apply("\n\n" + edit)).Line);
        }
    }

    public static void ANullOrAStrayEnumIsAnArgumentException()
    {
        using (var map = Map.Parse(Harbor))
        {
            var calls = new Action[]
            {
                () => Map.Parse(null), () => Map.Open(null), () => new Editor(null), () => Settings.Find(null), () => map.SetCompiled(null),
                () => map.Collider(null), () => map.Record(null), () => map.Get(null, ""), () => map.Apply((Edit)null),
                () => map.Apply((Edit[])null), () => map.Patch((string)null), () => Edit.Set((string)null), () => Edit.Set("gate").WithMaterial(null),
            };
            Assert.Items(
                "text path map path compiled owner record record edits edits patch target slot",
                calls.Select(call => Assert.Throws<ArgumentNullException>(call).ParamName));
            Assert.Throws<ArgumentOutOfRangeException>(() => Edit.Set("gate").WithState((State)9));
        }
    }

    public static void WhatIsDisposedOfThrowsAndWhatItGaveLivesOn()
    {
        var map = Map.Parse(Harbor);
        var editor = new Editor(map);
        var collider = map.Collider("gate");
        map.Dispose();
        map.Dispose();
        Assert.Throws<ObjectDisposedException>(() => map.Check());
        Assert.Throws<ObjectDisposedException>(() => new Editor(map));
        Assert.Throws<ObjectDisposedException>(() => editor.SetCompiled(map));
        Assert.Equal(collider, editor.Collider("gate"));
        editor.Dispose();
        Assert.Throws<ObjectDisposedException>(() => editor.Undo());
    }

    // Follows the handle past its finalizer, and holds it no more than that.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Abandoned() =>
        new WeakReference(typeof(Map).GetProperty("Handle", BindingFlags.NonPublic | BindingFlags.Instance).GetValue(Map.Parse("[]")), true);

    public static void AMapThatIsForgottenIsFreed()
    {
        // Many, since Mono keeps whatever a stale word on the stack points at.
        var handles = Enumerable.Range(0, 100).Select(_ => Abandoned()).ToList();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Assert.That(handles.Count(handle => (handle.Target as SafeHandle)?.IsClosed ?? true) > 90, "the handles are closed");
    }

    public static void ThreadsTakeTurns()
    {
        using (var map = Map.Parse("[]"))
        {
            Parallel.For(0, 400, number => map.Patch(Patch.Add("/-", number)));
            Assert.Items(string.Join(" ", Enumerable.Range(0, 400)), map.Get("").Items.Select(item => (int)item.AsNumber()).OrderBy(number => number));
        }
    }

    public static void ADisposalWaitsForTheCallsThatAreUnderWay()
    {
        var text = Harbor;
        var map = Map.Parse(text);
        Action read = () => Assert.Throws<ObjectDisposedException>(() => { while (true) Assert.Equal(text, map.Text); });
        var readers = new[] { Task.Run(read), Task.Run(read) };
        for (var count = 0; count < 200; count++) map.Check();
        map.Dispose();
        Task.WaitAll(readers);
    }
}
