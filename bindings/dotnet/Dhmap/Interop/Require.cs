using System;
using System.Collections.Generic;
using System.Linq;

namespace Dhmap.Interop
{
    internal static class Require
    {
        internal static T NotNull<T>(T argument, string name) where T : class
        {
            if (argument == null) throw new ArgumentNullException(name);
            return argument;
        }

        // If a call's second handle is closed, Mono throws without letting go of the first, which is then never freed.
        internal static MapHandle Open(Map map, string name)
        {
            if (NotNull(map, name).Handle.IsClosed) throw new ObjectDisposedException(name);
            return map.Handle;
        }

        // The JSON array of a list that is not null and holds no null.
        internal static Value Each<T>(IEnumerable<T> items, string name, Func<T, Value> json) where T : class =>
            Value.Array(NotNull(items, name).Select(item => json(NotNull(item, name))));
    }
}
