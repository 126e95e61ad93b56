using System;
using System.Collections.Generic;
using System.Linq;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>
    /// One shape of a collider, in its owner's frame, in meters and degrees. It never changes: a method returns a new
    /// shape, or this one if its type has no such field. Sizes are checked when an edit is applied.
    /// </summary>
    public abstract class Shape : IEquatable<Shape>
    {
        // Has every field of its type, defaults too, so that equal shapes have equal JSON.
        internal Value Json { get; }

        internal Shape(Value json) { Json = json; }

        internal static Shape Read(Value json)
        {
            Func<string, Value, Value> withDefault = (key, value) => json[key] == null ? json.With(key, value) : json;
            switch (Words.ShapeKinds.Read(json["type"]))
            {
                case ShapeKind.Box: return new BoxShape(withDefault("rotation", new Vec3()));
                case ShapeKind.Sphere: return new SphereShape(json);
                case ShapeKind.Capsule: return new CapsuleShape(withDefault("rotation", new Vec3()));
                case ShapeKind.Hull: return new HullShape(json);
                case ShapeKind.Mesh: return new MeshShape(json);
                default: return new AutoShape(withDefault("method", Words.Methods.Spell(Method.Default)));
            }
        }

        static Value OfKind(ShapeKind kind) => Value.Object().With("type", Words.ShapeKinds.Spell(kind));

        static Value Spell(IEnumerable<Vec3> points) => Value.Array(Require.NotNull(points, nameof(points)).Select(point => (Value)point));

        /// <summary>A <see cref="BoxShape"/>.</summary>
        public static Shape Cuboid(Vec3 center, Vec3 halfExtents) =>
            Read(OfKind(ShapeKind.Box).With("center", center).With("halfExtents", halfExtents));

        /// <summary>A <see cref="SphereShape"/>.</summary>
        public static Shape Sphere(Vec3 center, Number radius) =>
            Read(OfKind(ShapeKind.Sphere).With("center", center).With("radius", radius));

        /// <summary>A <see cref="CapsuleShape"/> along +Y. The half height leaves out the rounded ends.</summary>
        public static Shape Capsule(Vec3 center, Number radius, Number halfHeight) =>
            Read(OfKind(ShapeKind.Capsule).With("center", center).With("radius", radius).With("halfHeight", halfHeight));

        /// <summary>A <see cref="HullShape"/>.</summary>
        public static Shape Hull(IEnumerable<Vec3> points) => Read(OfKind(ShapeKind.Hull).With("points", Spell(points)));

        /// <summary>A <see cref="MeshShape"/> of the part at this path, or of the owner itself.</summary>
        public static Shape Mesh(string node = null) =>
            Read(node == null ? OfKind(ShapeKind.Mesh) : OfKind(ShapeKind.Mesh).With("node", node));

        /// <summary>An <see cref="AutoShape"/>.</summary>
        public static Shape Auto(Method method = Method.Default) => Read(OfKind(ShapeKind.Auto).With("method", Words.Methods.Spell(method)));

        /// <summary>Its type.</summary>
        public ShapeKind Kind => Words.ShapeKinds.Read(Json["type"]);

        /// <summary>Its own material slot, or null if it wears the collider's.</summary>
        public string Material => Json["material"]?.AsString();

        /// <summary>Moves a box, a sphere, a capsule or a hull, as <see cref="Vec3.Translated"/> moves a point.</summary>
        public Shape Translated(Vec3 offset)
        {
            if (Kind == ShapeKind.Hull) return WithPoints(((HullShape)this).Points.Select(point => point.Translated(offset)));
            return Json["center"] == null ? this : WithCenter(Json["center"].AsVec3().Translated(offset));
        }

        /// <summary>Sets the middle of a box, a sphere or a capsule.</summary>
        public Shape WithCenter(Vec3 point) => Replace("center", point);

        /// <summary>Sets the half extents of a box.</summary>
        public Shape WithHalfExtents(Vec3 meters) => Replace("halfExtents", meters);

        /// <summary>Sets the radius of a sphere or a capsule.</summary>
        public Shape WithRadius(Number meters) => Replace("radius", meters);

        /// <summary>Sets the half height of a capsule.</summary>
        public Shape WithHalfHeight(Number meters) => Replace("halfHeight", meters);

        /// <summary>Sets the points of a hull.</summary>
        public Shape WithPoints(IEnumerable<Vec3> points) => Replace("points", Spell(points));

        /// <summary>Sets the rotation of a box or a capsule.</summary>
        public Shape WithRotation(Vec3 degrees) => Replace("rotation", degrees);

        /// <summary>Gives the shape a material slot of its own, which wins over the collider's.</summary>
        public Shape WithMaterial(string slot) => Read(Json.With("material", Require.NotNull(slot, nameof(slot))));

        /// <summary>Lets the shape wear the collider's material.</summary>
        public Shape WithoutMaterial() => Read(Json.Without("material"));

        Shape Replace(string key, Value value) => Json[key] == null ? this : Read(Json.With(key, value));

        /// <summary>Whether the two have the same type, sizes and material.</summary>
        public bool Equals(Shape other) => Json.Equals(other?.Json);

        /// <inheritdoc/>
        public override bool Equals(object other) => Equals(other as Shape);

        /// <inheritdoc/>
        public override int GetHashCode() => Json.GetHashCode();

        /// <summary>The shape as JSON.</summary>
        public override string ToString() => Json.ToString();
    }
}
