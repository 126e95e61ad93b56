using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Dhmap.Interop
{
    // One call of the C library: it lends the arguments, and turns the reply into an answer or an exception.
    internal sealed class Call
    {
        // Throws for half a surrogate pair, which would otherwise reach the map as U+FFFD.
        static readonly Encoding Utf8 = new UTF8Encoding(false, true);

        readonly List<GCHandle> pins = new List<GCHandle>();
        bool hasGeneratedText;

        Call() { }

        internal Str Optional(string text)
        {
            if (text == null) return default(Str);
            // The spare byte gives an empty text an address.
            var bytes = new byte[Utf8.GetByteCount(text) + 1];
            var length = Utf8.GetBytes(text, 0, text.Length, bytes, 0);
            var pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            pins.Add(pin);
            return new Str { Data = pin.AddrOfPinnedObject(), Length = (UIntPtr)length };
        }

        internal Str Lend(string text, string name) => Optional(Require.NotNull(text, name));

        // JSON that the caller has never seen, so that a line in it would only mislead.
        internal Str Generated(Value json)
        {
            hasGeneratedText = true;
            return Optional(json?.ToString());
        }

        internal Str Owner(Address owner) => Optional(Require.NotNull(owner, nameof(owner)).Record);

        internal Str Part(Address owner) => Optional(owner.Part);

        internal Str Style(Settings settings) => Optional(settings == null ? null : Words.Styles.Spell(settings.Style));

        internal Str Layout(Settings settings) => Optional(settings?.Layout);

        internal Str Side(Side side) => Optional(Words.Sides.Spell(side));

        internal Str Place(CommentPlace place) => Optional(Words.CommentPlaces.Spell(place));

        // Null if the answer is empty.
        internal static Value Json(Func<Call, Reply> function)
        {
            var text = Text(function);
            return text.Length == 0 ? null : JsonReader.Read(text);
        }

        internal static void Act(Func<Call, Reply> function) => Text(function);

        internal static string Text(Func<Call, Reply> function)
        {
            var call = new Call();
            var reply = default(Reply);
            try
            {
                reply = function(call);
                var bytes = new byte[(int)reply.Length];
                Marshal.Copy(reply.Text, bytes, 0, bytes.Length);
                var text = Utf8.GetString(bytes);
                if (reply.Status != Status.Ok) throw call.Failure(reply.Status, text);
                return text;
            }
            finally
            {
                call.pins.ForEach(pin => pin.Free());
                if (reply.Text != IntPtr.Zero) Native.dhmap_reply_free(reply);
            }
        }

        Exception Failure(Status status, string text)
        {
            if (status == Status.BadArgument) return new ArgumentException(text);
            if (status == Status.Panic) return new InvalidOperationException("A bug in dhmap: " + text);
            var hasPlace = !(status == Status.Malformed && hasGeneratedText);
            return new DhmapException(JsonReader.Read(text).List(found => new Diagnostic(found, hasPlace)));
        }
    }
}
