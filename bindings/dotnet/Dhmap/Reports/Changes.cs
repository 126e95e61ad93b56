using System.Collections.Generic;

namespace Dhmap
{
    /// <summary>One replacement in a string. Its offsets are UTF-16 code units of the old text, a byte order mark included.</summary>
    public sealed class TextEdit
    {
        internal TextEdit(Value json)
        {
            Start = json["start"].AsInt();
            End = json["end"].AsInt();
            NewText = json["text"].AsString();
        }

        /// <summary>The index of the first <c>char</c> to replace.</summary>
        public int Start { get; }

        /// <summary>The index after the last.</summary>
        public int End { get; }

        /// <summary>What stands there now.</summary>
        public string NewText { get; }
    }

    /// <summary>What an edit, or a batch of them, did to a map's text.</summary>
    public sealed class Changes
    {
        internal Changes(Value json)
        {
            TextEdits = json["utf16Edits"].List(edit => new TextEdit(edit));
            DroppedComments = json["droppedComments"].List(comment => comment.AsString());
            Warnings = json["warnings"].List(Diagnostic.Read);
        }

        /// <summary>Whether no byte changed.</summary>
        public bool IsEmpty => TextEdits.Count == 0;

        /// <summary>The edits that turn the old text into the new, in order. All count in the old text, so apply the last one first.</summary>
        public IReadOnlyList<TextEdit> TextEdits { get; }

        /// <summary>Every comment that went with a removed or replaced value.</summary>
        public IReadOnlyList<string> DroppedComments { get; }

        /// <summary>What deserves a look, placed in the old text.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }
    }
}
