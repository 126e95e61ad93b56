using System;
using Dhmap;
using static Support;

static class CommentTests
{
    public static void CommentsAreReadWrittenAndRemoved()
    {
        var text = Quoted("{\r\n  'sign': '\U0001F6AA',\r\n  'fog': 1 // thin\r\n}");
        using (var map = Map.Parse(text))
        {
            Assert.Equal("thin", map.Comment("/fog", CommentPlace.Trailing));
            Assert.Equal(null, map.Comment("/fog", CommentPlace.Leading));

            text = Replay(text, map.SetComment("/fog", CommentPlace.Leading, "*/ \U0001F32B\ntwo").TextEdits);
            Assert.Equal("*/ \U0001F32B\ntwo", map.Comment("/fog", CommentPlace.Leading));
            text = Replay(text, map.RemoveComment("/fog", CommentPlace.Trailing).TextEdits);
            Assert.Equal(Quoted("{\r\n  'sign': '\U0001F6AA',\r\n  // */ \U0001F32B\r\n  // two\r\n  'fog': 1\r\n}"), map.Text);
            Assert.Equal(map.Text, text);
            Assert.That(map.RemoveComment("/fog", CommentPlace.Trailing).IsEmpty, "there is nothing left to remove");
        }
    }

    public static void AlignLinesUpComments()
    {
        using (var map = Map.Parse("[\n1,     // a\n2345678 // b\n]"))
        {
            Assert.That(!map.Align().IsEmpty && map.Align().IsEmpty, "only the first call changes it");
            Assert.Equal("[\n1,      // a\n2345678 // b\n]", map.Text);
        }
    }

    public static void ACommentNeedsAValueAndAText()
    {
        using (var map = Parse("{ 'fog': 1 }"))
        {
            Assert.Refused("not-found", () => map.Comment("/haze", CommentPlace.Leading));
            Assert.Refused("bad-pointer", () => map.SetComment("fog", CommentPlace.Leading, "thin"));
            Assert.Throws<ArgumentNullException>(() => map.SetComment("/fog", CommentPlace.Leading, null));
            Assert.Equal(Quoted("{ 'fog': 1 }"), map.Text);
        }
    }

    public static void APatchBringsTheCommentsInItsValues()
    {
        using (var map = Parse("{ 'fog': 1 }"))
        {
            map.Patch(Quoted("{ 'op': 'add', 'path': '/wind', 'value': [1, 0 /* calm */] }"));
            Assert.Equal(Quoted("{ 'fog': 1, 'wind': [1, 0 /* calm */] }"), map.Text);
        }
    }
}
