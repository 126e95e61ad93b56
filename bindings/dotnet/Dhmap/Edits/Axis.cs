namespace Dhmap
{
    /// <summary>One of the world's axes.</summary>
    public enum Axis
    {
        /// <summary>The first number of a vector.</summary>
        X,
        /// <summary>The second, which is up.</summary>
        Y,
        /// <summary>The third.</summary>
        Z,
    }
}
