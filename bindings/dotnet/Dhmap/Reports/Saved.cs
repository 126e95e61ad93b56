using System.Collections.Generic;

namespace Dhmap
{
    /// <summary>A place in a text, as the Language Server Protocol counts it.</summary>
    public struct Position
    {
        internal Position(Value json)
        {
            Line = json["line"].AsInt();
            Column = json["column"].AsInt();
        }

        /// <summary>The line, from 0. Lines end in LF, CRLF or CR.</summary>
        public int Line { get; }

        /// <summary>The UTF-16 code units before it on its line. A byte order mark is none.</summary>
        public int Column { get; }
    }

    /// <summary>A <see cref="TextEdit"/> by line and column.</summary>
    public sealed class LineEdit
    {
        internal LineEdit(Value json)
        {
            Start = new Position(json["start"]);
            End = new Position(json["end"]);
            NewText = json["text"].AsString();
        }

        /// <summary>Where the replaced text starts.</summary>
        public Position Start { get; }

        /// <summary>Where it ends.</summary>
        public Position End { get; }

        /// <summary>What stands there now.</summary>
        public string NewText { get; }
    }

    /// <summary>What a save did to the text. <see cref="Editor.Text"/> is the result.</summary>
    public sealed class Saved
    {
        internal Saved(Value json)
        {
            TextEdits = json["utf16Edits"].List(edit => new TextEdit(edit));
            LineEdits = json["lineEdits"].List(edit => new LineEdit(edit));
            DroppedComments = json["droppedComments"].List(comment => comment.AsString());
            WasRefreshed = json["wasRefreshed"].AsBool();
        }

        /// <summary>Whether no byte changed.</summary>
        public bool IsEmpty => TextEdits.Count == 0;

        /// <summary>As <see cref="Changes.TextEdits"/>: apply the last one first.</summary>
        public IReadOnlyList<TextEdit> TextEdits { get; }

        /// <summary>The same edits by line and column.</summary>
        public IReadOnlyList<LineEdit> LineEdits { get; }

        /// <summary>Every comment that went with a removed or replaced value.</summary>
        public IReadOnlyList<string> DroppedComments { get; }

        /// <summary>Whether the file had changed, and was read again first. The old text is then the one that was read.</summary>
        public bool WasRefreshed { get; }
    }
}
