namespace Dhmap
{
    /// <summary>What a collider does to whatever meets it.</summary>
    public enum State
    {
        /// <summary>It blocks.</summary>
        Solid,
        /// <summary>It does nothing.</summary>
        Off,
        /// <summary>It overlaps, and blocks nothing.</summary>
        Trigger,
    }

    /// <summary>How the compiler builds an <see cref="AutoShape"/> from its owner's render mesh.</summary>
    public enum Method
    {
        /// <summary>The compiler's choice.</summary>
        Default,
        /// <summary>A box.</summary>
        Box,
        /// <summary>Convex hulls.</summary>
        Hulls,
        /// <summary>The mesh's own triangles.</summary>
        Mesh,
    }

    /// <summary>The <c>type</c> of a shape.</summary>
    public enum ShapeKind
    {
        /// <summary>A <see cref="BoxShape"/>.</summary>
        Box,
        /// <summary>A <see cref="SphereShape"/>.</summary>
        Sphere,
        /// <summary>A <see cref="CapsuleShape"/>.</summary>
        Capsule,
        /// <summary>A <see cref="HullShape"/>.</summary>
        Hull,
        /// <summary>A <see cref="MeshShape"/>.</summary>
        Mesh,
        /// <summary>An <see cref="AutoShape"/>.</summary>
        Auto,
    }

    /// <summary>One of a collider's fields.</summary>
    public enum Field
    {
        /// <summary><see cref="Collider.State"/></summary>
        State,
        /// <summary><see cref="Collider.WasTrigger"/></summary>
        WasTrigger,
        /// <summary><see cref="Collider.Material"/></summary>
        Material,
        /// <summary><see cref="Collider.Shapes"/></summary>
        Shapes,
    }

    /// <summary>The kinds of thing that can have a collider.</summary>
    public enum OwnerKind
    {
        /// <summary>A plain object.</summary>
        Object,
        /// <summary>A box brush.</summary>
        Brush,
        /// <summary>A part of an instance's model.</summary>
        Part,
        /// <summary>Only in a mark: a record that can have no collider.</summary>
        Other,
    }
}
