using System.Linq;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>Whether a finding stops the work.</summary>
    public enum Severity
    {
        /// <summary>The input is refused, or the engine would refuse it.</summary>
        Error,
        /// <summary>The work is done, and something deserves a look.</summary>
        Warning,
    }

    /// <summary>An error or a warning. What does not apply to it is null.</summary>
    public sealed class Diagnostic
    {
        readonly Value json;

        internal Diagnostic(Value json, bool hasPlace) { this.json = hasPlace ? json : json.With("line", null).With("column", null); }

        internal static Diagnostic Read(Value json) => new Diagnostic(json, true);

        /// <summary>Whether it is an error or a warning.</summary>
        public Severity Severity => Words.Severities.Read(json["severity"]);

        /// <summary>Its kind, such as <c>unknown-owner</c>. A code keeps its meaning in every release.</summary>
        public string Code => json["code"].AsString();

        /// <summary>What is wrong. It may be reworded.</summary>
        public string Message => json["message"].AsString();

        /// <summary>What to do about it.</summary>
        public string Hint => json["hint"].AsString();

        /// <summary>The file that it is about.</summary>
        public string File => json["file"].AsString();

        /// <summary>Its line, from 1.</summary>
        public int? Line => json["line"].Given?.AsInt();

        /// <summary>Its column, from 1, in Unicode characters.</summary>
        public int? Column => json["column"].Given?.AsInt();

        /// <summary>The name or id of the record that it is about.</summary>
        public string Owner => json["owner"].AsString();

        /// <summary>The path of the part that it is about.</summary>
        public string Part => json["part"].AsString();

        /// <summary>Which edit of a batch it is about, from 0.</summary>
        public int? EditIndex => json["editIndex"].Given?.AsInt();

        /// <summary>One line, as Rust prints it.</summary>
        public override string ToString()
        {
            var place = string.Join(":", new[] { File, json["line"].Given?.ToString(), json["column"].Given?.ToString() }.Where(step => step != null));
            var steps = Line == null ? new[] { place, Owner, Part } : new[] { place };
            var prefix = string.Concat(steps.Where(step => !string.IsNullOrEmpty(step)).Select(step => step + ": "));
            return Value.Printable($"{prefix}{json["severity"].AsString()}[{Code}]: {Message}{(Hint == null ? "" : " (" + Hint + ")")}");
        }
    }
}
