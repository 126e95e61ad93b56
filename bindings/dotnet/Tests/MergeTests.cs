using System.Linq;
using Dhmap;
using static Support;

static class MergeTests
{
    static string Bell(string members) => Quoted($"[{{ '$type': 'sound', 'id': 's1', 'name': 'bell', {members} }}] // \U0001F514\n");

    public static void TwoChangesToOneLineBothSurvive()
    {
        using (var merge = new Merge(Bell("'gain': 1, 'pitch': 1"), Bell("'gain': 0.50, 'pitch': 1"), Bell("'gain': 1, 'pitch': 2")))
        {
            Assert.That(merge.IsClean && !merge.Conflicts().Any() && !merge.Warnings().Any(), "it is clean");
            Assert.Equal(Bell("'gain': 0.50, 'pitch': 2"), merge.Text);
        }
    }

    public static void EachConflictIsSettledForASide()
    {
        using (var merge = new Merge(Bell("'gain': 1, 'pitch': 1"), Bell("'gain': 2, 'pitch': null"), Bell("'gain': 3")))
        {
            Assert.That(!merge.IsClean && merge.Text.Contains("<<<<<<<"), merge.Text);
            var gain = merge.Conflicts()[0];
            Assert.Items("Value bell s1 /0/gain 1 2 3", new object[] { gain.Kind, gain.Record, gain.Id, gain.Pointer, gain.Base, gain.Ours, gain.Theirs });
            Assert.That(gain.Part == null && gain.Settled == null && gain.Message.Contains("gain"), gain.Message);
            var pitch = merge.Conflicts()[1];
            Assert.That(pitch.Kind == ConflictKind.Deletion && Value.Null.Equals(pitch.Ours) && pitch.Theirs == null, pitch.Message);

            Assert.Refused("not-found", () => merge.Settle(2, Side.Ours));
            merge.Settle(0, Side.Ours);
            merge.SettleAll(Side.Theirs);
            Assert.Items("Ours Theirs", merge.Conflicts().Select(conflict => conflict.Settled));
            Assert.Equal(Bell("'gain': 2"), merge.Text);
        }
    }

    public static void TextThatDoesNotParseIsMergedByLines()
    {
        using (var merge = new Merge("a\n", "b\n", "c\n"))
        {
            Assert.Equal("line-merge", merge.Warnings().Single().Code);
            Assert.Equal(ConflictKind.Lines, merge.Conflicts().Single().Kind);
        }
    }
}
