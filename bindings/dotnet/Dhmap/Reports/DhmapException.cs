using System;
using System.Collections.Generic;

namespace Dhmap
{
    /// <summary>Why a call was refused. A refused call has changed nothing.</summary>
    public sealed class DhmapException : Exception
    {
        internal DhmapException(IReadOnlyList<Diagnostic> diagnostics) : base(string.Join("\n", diagnostics)) { Diagnostics = diagnostics; }

        /// <summary>Everything that was found: one diagnostic at least.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }

        /// <summary>The <see cref="Diagnostic.Code"/> of the first.</summary>
        public string Code => Diagnostics[0].Code;
    }
}
