using System;
using System.Collections.Generic;
using System.Text;

namespace Dhmap.Interop
{
    // Reads the library's replies, which are valid JSON with no white space. .NET Standard 2.0 has no
    // reader that works without reflection. What a user wrote is only ever parsed by the library.
    internal sealed class JsonReader
    {
        readonly string text;
        int at;

        JsonReader(string text) { this.text = text; }

        internal static Value Read(string text) => new JsonReader(text).ReadValue();

        Value ReadValue()
        {
            if (Skip("null")) return Value.Null;
            if (Skip("true")) return true;
            if (Skip("false")) return false;
            if (Skip("[")) return Value.Array(ReadList("]", ReadValue));
            if (Skip("{")) return Value.FromMembers(ReadList("}", ReadMember));
            if (text[at] == '"') return ReadString();
            var start = at;
            while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0) at++;
            return Number.Read(text.Substring(start, at - start));
        }

        List<T> ReadList<T>(string close, Func<T> readItem)
        {
            var items = new List<T>();
            while (!Skip(close))
            {
                Skip(",");
                items.Add(readItem());
            }
            return items;
        }

        KeyValuePair<string, Value> ReadMember()
        {
            var key = ReadString();
            Skip(":");
            return new KeyValuePair<string, Value>(key, ReadValue());
        }

        string ReadString()
        {
            var result = new StringBuilder();
            for (at++; text[at] != '"'; at++)
            {
                if (text[at] != '\\') result.Append(text[at]);
                else if (text[++at] != 'u') result.Append("\"\\/\b\f\n\r\t"["\"\\/bfnrt".IndexOf(text[at])]);
                else
                {
                    result.Append((char)Convert.ToUInt16(text.Substring(at + 1, 4), 16));
                    at += 4;
                }
            }
            at++;
            return result.ToString();
        }

        bool Skip(string token)
        {
            var isNext = string.CompareOrdinal(text, at, token, 0, token.Length) == 0;
            if (isNext) at += token.Length;
            return isNext;
        }
    }
}
