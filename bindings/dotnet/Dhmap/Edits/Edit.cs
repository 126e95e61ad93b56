using System.Collections.Generic;
using System.Linq;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>
    /// One edit of a collider or a record. A field that it does not give is not touched. A method returns a new edit,
    /// and nothing is checked until the edit is applied.
    /// </summary>
    public sealed class Edit
    {
        readonly Value json;

        internal Edit(Value json) { this.json = json; }

        internal static Value List(IEnumerable<Edit> edits) => Require.Each(edits, nameof(edits), edit => edit.json);

        static Edit Of(string op) => new Edit(Value.Object().With("op", op));

        static Edit Of(string op, Target target) =>
            Require.NotNull(target, nameof(target)).Json.Members.Aggregate(Of(op), (edit, member) => edit.With(member.Key, member.Value));

        Edit With(string key, Value value) => new Edit(json.With(key, value));

        Edit WithText(string key, string text) => With(key, Require.NotNull(text, key));

        Edit With(Field field, Value value) => With(Words.Fields.Spell(field), value);

        /// <summary>Changes the fields of a collider that the <c>With</c> methods give.</summary>
        public static Edit Set(Target target) => Of("set", target);

        /// <summary>As <see cref="Set"/>, and gives a collider to an owner that has none.</summary>
        public static Edit Add(Target target) => Of("add", target);

        /// <summary>Switches a collider off, and remembers if it was a trigger.</summary>
        public static Edit Disable(Target target) => Of("disable", target);

        /// <summary>Switches a collider back on, as what it was.</summary>
        public static Edit Enable(Target target) => Of("enable", target);

        /// <summary>Takes off a collider component.</summary>
        public static Edit Remove(Target target) => Of("remove", target);

        /// <summary>Renames a material slot in colliders and their shapes.</summary>
        public static Edit RenameMaterial(Target target, string from, string to) =>
            Of("renameMaterial", target).WithText("from", from).WithText("to", to);

        /// <summary>Renames a material slot in all colliders and brushes, and the slot itself.</summary>
        public static Edit RenameMaterialEverywhere(string from, string to) =>
            Of("renameMaterial").WithText("from", from).WithText("to", to).With("everywhere", true);

        /// <summary>Takes out of a collider what only spells a default.</summary>
        public static Edit Tidy(Target target) => Of("tidy", target);

        /// <summary>Applies a JSON Patch whose pointers start at the record, or at a part's override.</summary>
        public static Edit Patch(Target target, params Patch[] patch) => Of("patch", target).With("patch", Dhmap.Patch.List(patch));

        /// <summary>Adds a record: an object with a <c>$type</c>. It goes last, unless <see cref="Before"/> or <see cref="After"/> places it.</summary>
        public static Edit Create(Value record) => Of("create").With("value", Require.NotNull(record, nameof(record)));

        /// <summary>Copies a record's text to just below it. Each id in the copy is a new UUID, unless <see cref="WithId"/> gives one.</summary>
        public static Edit Duplicate(Target target) => Of("duplicate", target);

        /// <summary>Takes out a record, or a part's override, with its own comments.</summary>
        public static Edit Delete(Target target) => Of("delete", target);

        /// <summary>Changes a record's name, and the target of each connection that named it.</summary>
        public static Edit Rename(Target target, string name) => Of("rename", target).WithName(name);

        /// <summary>Moves a record, with its own comments, to just before the one with this id or name.</summary>
        public static Edit MoveBefore(Target target, string record) => Of("move", target).Before(record);

        /// <summary>As <see cref="MoveBefore"/>, to just after it.</summary>
        public static Edit MoveAfter(Target target, string record) => Of("move", target).After(record);

        /// <summary>Makes a record the last one inside another. It keeps its place in the world.</summary>
        public static Edit MoveInto(Target target, string group) => Of("move", target).WithText("into", group);

        /// <summary>Brings the records that the target selects in another map's text, with their comments, slots and wiring.</summary>
        public static Edit Copy(string source, Target target) => Of("copy", target).WithText("source", source);

        /// <summary>Moves records in the world.</summary>
        public static Edit Translate(Target target, Vec3 by) => Of("translate", target).With("by", by);

        /// <summary>Turns records about Z, then Y, then X, around the world's origin or <see cref="About(Vec3)"/> another point.</summary>
        public static Edit Rotate(Target target, Vec3 degrees) => Of("rotate", target).With("by", degrees);

        /// <summary>Scales records along the world's axes.</summary>
        public static Edit Scale(Target target, Vec3 by) => Of("scale", target).With("by", by);

        /// <summary>Reverses one of the world's axes.</summary>
        public static Edit Mirror(Target target, Axis axis) => Of("mirror", target).With("axis", axis.ToString().ToLowerInvariant());

        /// <summary>Moves each record to the nearest point of a grid. A step of 0 leaves that axis alone.</summary>
        public static Edit Snap(Target target, Vec3 grid) => Of("snap", target).With("grid", grid);

        /// <summary>Gives the point that stays, for <see cref="Rotate"/>, <see cref="Scale"/> and <see cref="Mirror"/>.</summary>
        public Edit About(Vec3 point) => With("about", point);

        /// <summary>As <see cref="About(Vec3)"/>, with the position of the record that has this id or name.</summary>
        public Edit About(string record) => WithText("about", record);

        /// <summary>Gives how far a copy stands from its original, for <see cref="Duplicate"/> and <see cref="Copy"/>.</summary>
        public Edit WithOffset(Vec3 offset) => With("offset", offset);

        /// <summary>Gives the number of copies, for <see cref="Duplicate"/>.</summary>
        public Edit WithCount(int count) => With("count", (long)count);

        /// <summary>Gives the state.</summary>
        public Edit WithState(State state) => With(Field.State, Words.States.Spell(state));

        /// <summary>Gives <c>wasTrigger</c>.</summary>
        public Edit WithWasTrigger(bool wasTrigger) => With(Field.WasTrigger, wasTrigger);

        /// <summary>Gives the material slot.</summary>
        public Edit WithMaterial(string slot) => With(Field.Material, Require.NotNull(slot, nameof(slot)));

        /// <summary>Gives the whole list of shapes. Only its differences are written.</summary>
        public Edit WithShapes(params Shape[] shapes) => WithShapes(shapes.AsEnumerable());

        /// <summary>As <see cref="WithShapes(Shape[])"/>.</summary>
        public Edit WithShapes(IEnumerable<Shape> shapes) => With(Field.Shapes, Require.Each(shapes, nameof(shapes), shape => shape.Json));

        /// <summary>Puts a field back to its default.</summary>
        public Edit Without(Field field) => With(field, Value.Null);

        /// <summary>Gives the id of the copy, for <see cref="Duplicate"/>.</summary>
        public Edit WithId(string id) => WithText("id", id);

        /// <summary>Gives the name of the copy, for <see cref="Duplicate"/>.</summary>
        public Edit WithName(string name) => WithText("name", name);

        /// <summary>Puts the record of a <see cref="Create"/> just before the one with this id or name.</summary>
        public Edit Before(string record) => new Edit(json.Without("after")).With("before", Require.NotNull(record, nameof(record)));

        /// <summary>Puts the record of a <see cref="Create"/> just after the one with this id or name.</summary>
        public Edit After(string record) => new Edit(json.Without("before")).With("after", Require.NotNull(record, nameof(record)));

        /// <summary>The edit as an edits file has it.</summary>
        public override string ToString() => json.ToString();
    }
}
