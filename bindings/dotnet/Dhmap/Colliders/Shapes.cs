using System.Collections.Generic;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>A box.</summary>
    public sealed class BoxShape : Shape
    {
        internal BoxShape(Value json) : base(json) { }

        /// <summary>Its middle.</summary>
        public Vec3 Center => Json["center"].AsVec3();

        /// <summary>Half its size along each of its axes.</summary>
        public Vec3 HalfExtents => Json["halfExtents"].AsVec3();

        /// <summary>Euler degrees about its middle, applied about Z, then Y, then X.</summary>
        public Vec3 Rotation => Json["rotation"].AsVec3();
    }

    /// <summary>A sphere.</summary>
    public sealed class SphereShape : Shape
    {
        internal SphereShape(Value json) : base(json) { }

        /// <summary>Its middle.</summary>
        public Vec3 Center => Json["center"].AsVec3();

        /// <summary>Its radius.</summary>
        public Number Radius => Json["radius"].AsNumber();
    }

    /// <summary>A capsule along its own +Y.</summary>
    public sealed class CapsuleShape : Shape
    {
        internal CapsuleShape(Value json) : base(json) { }

        /// <summary>Its middle.</summary>
        public Vec3 Center => Json["center"].AsVec3();

        /// <summary>Its radius.</summary>
        public Number Radius => Json["radius"].AsNumber();

        /// <summary>Half the distance between the centers of its two ends.</summary>
        public Number HalfHeight => Json["halfHeight"].AsNumber();

        /// <summary>As <see cref="BoxShape.Rotation"/>.</summary>
        public Vec3 Rotation => Json["rotation"].AsVec3();
    }

    /// <summary>The convex hull of some points.</summary>
    public sealed class HullShape : Shape
    {
        internal HullShape(Value json) : base(json) { Points = json["points"].List(point => point.AsVec3()); }

        /// <summary>The points.</summary>
        public IReadOnlyList<Vec3> Points { get; }
    }

    /// <summary>The triangles of a part of the owner's model.</summary>
    public sealed class MeshShape : Shape
    {
        internal MeshShape(Value json) : base(json) { }

        /// <summary>The part's path, or null for the owner's own.</summary>
        public string Node => Json["node"]?.AsString();
    }

    /// <summary>Whatever the compiler builds from the owner's render mesh.</summary>
    public sealed class AutoShape : Shape
    {
        internal AutoShape(Value json) : base(json) { }

        /// <summary>How it is built.</summary>
        public Method Method => Words.Methods.Read(Json["method"]);
    }
}
