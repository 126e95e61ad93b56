using System;
using System.Linq;
using Dhmap;
using static Support;

static class DiffTests
{
    public static void TheEditsOfADiffMakeTheCollidersTheSame()
    {
        using (Map old = Map.Parse(Harbor), edited = Map.Parse(Harbor))
        {
            Assert.That(old.Diff(old).IsEmpty && !old.DiffAll(old).Any(), "a map is the same as itself");
            edited.Apply(Edit.Disable("gate"), Edit.Set("buoy").WithShapes(Shape.Sphere(new Vec3(0.1f, 0, 0), 0.3f)));
            var diff = old.Diff(edited);
            var gate = diff.Owners.Single(owner => owner.Name == "gate");
            Assert.Items("Trigger Off", new[] { gate.Before.State, gate.After.State });
            Assert.That(!diff.IsEmpty && diff.Owners.Count == 2 && gate.RecordChange == null, "two colliders differ");

            old.Apply(diff.Edits);
            Assert.Equal(edited.Text, old.Text);
        }
    }

    public static void ADiffNamesWhatItCannotCompare()
    {
        Func<string, string> wall = state => $"{{ '$type': 'boxBrush', 'name': 'wall', 'components': [{{ '$type': 'dh.collider', 'state': {state} }}] }}";
        using (var old = Parse($"[{wall("'off'")}, {{ '$type': 'sound', 'id': 's1', 'name': 'bell' }}]"))
        using (var edited = Parse($"[{wall("7")}, {{ '$type': 'light', 'id': 'l1' }}]"))
        {
            var diff = old.Diff(edited);
            LoneRecord gone = diff.OnlyInOld.Single(), added = diff.OnlyInNew.Single();
            Assert.Items("sound s1 bell light l1", new[] { gone.TypeName, gone.Id, gone.Name, added.TypeName, added.Id });
            Assert.That(!diff.IsEmpty && !diff.Edits.Any() && !diff.UnreadInOld.Any(), "no edit is offered");
            Assert.Equal("not-compared", diff.UnreadInNew.Single().Code);
            Assert.Equal("not-compared", edited.Diff(old).UnreadInOld.Single().Code);
        }
    }

    public static void AllThatDiffersIsToldByRecordAndField()
    {
        using (var old = Parse("[{ '$type': 'sound', 'id': 's1', 'name': 'bell', 'gain': 1, 'loop': null } // at noon\n]"))
        using (var edited = Parse("[{ '$type': 'light' },\n{ '$type': 'sound', 'id': 's1', 'name': 'bell', 'gain': null } // at dusk\n]"))
        {
            var records = old.DiffAll(edited);
            Assert.Items("Added Changed", records.Select(record => record.Change));
            Assert.That(records[0].OldPointer == null && records[0].Fields.Single().Before == null, "the light was not there");
            var bell = records[1];
            Assert.Items("sound s1 bell /0 /1", new[] { bell.TypeName, bell.Id, bell.Name, bell.OldPointer, bell.NewPointer });

            var comment = bell.Fields.Single(field => field.IsComment);
            Assert.That(comment.Before.AsString().Contains("at noon") && comment.After.AsString().Contains("at dusk"), comment.After.ToString());
            var gain = bell.Fields.Single(field => field.Label == "gain");
            Assert.Items("Changed /gain /gain 1 null", new object[] { gain.Change, gain.OldPointer, gain.NewPointer, gain.Before, gain.After });
            var loop = bell.Fields.Single(field => field.Label == "loop");
            Assert.That(Value.Null.Equals(loop.Before) && loop.After == null && loop.NewPointer == null, "a null that went differs from none");
        }
    }

    public static void TheOtherMapHasToBeOpen()
    {
        using (var map = Parse("[]"))
        {
            var closed = Parse("[]");
            closed.Dispose();
            Assert.Throws<ObjectDisposedException>(() => map.Diff(closed));
            Assert.Throws<ArgumentNullException>(() => map.DiffAll(null));
        }
    }
}
