namespace Dhmap
{
    /// <summary>Where a comment stands that belongs to a member, an element or the root.</summary>
    public enum CommentPlace
    {
        /// <summary>On the lines directly above it.</summary>
        Leading,
        /// <summary>After it, at the end of its line.</summary>
        Trailing,
    }
}
