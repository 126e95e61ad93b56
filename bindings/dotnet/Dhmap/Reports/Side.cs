namespace Dhmap
{
    /// <summary>Whose change wins a conflict.</summary>
    public enum Side
    {
        /// <summary>The editor's, or in a merge the first of the two versions.</summary>
        Ours,
        /// <summary>The file's, or in a merge the second.</summary>
        Theirs,
    }
}
