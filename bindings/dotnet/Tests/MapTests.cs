using System;
using System.IO;
using System.Linq;
using Dhmap;
using static Support;

static class MapTests
{
    static readonly Address Crane = new Address("world", "Dock/Crane");

    public static void EveryShapeIsReadAsItWasGiven()
    {
        var corners = new[] { new Vec3(0, 0, 0), new Vec3(1, 0, 0), new Vec3(0, 1, 0), new Vec3(0, 0, 1) };
        var shapes = new[]
        {
            Shape.Cuboid(new Vec3(), new Vec3(1, 1, 1)).WithHalfExtents(new Vec3(1, 2, 0.3f)).WithRotation(new Vec3(0, 45, 0)),
            Shape.Sphere(new Vec3(1, 2, 3), 1).WithRadius(0.3f).WithMaterial("ice").WithHalfHeight(9),
            Shape.Capsule(new Vec3(), 0.5, 1).WithHalfHeight(2).WithCenter(new Vec3(4, 5, 6)).WithMaterial("ice").WithoutMaterial(),
            Shape.Hull(corners).Translated(new Vec3(0.1f, 0, 0)),
            Shape.Mesh("Dock/Crane/Arm"),
            Shape.Mesh().Translated(new Vec3(1, 1, 1)),
            Shape.Auto(Method.Hulls),
            Shape.Auto(),
        };
        using (var map = Map.Parse(Harbor))
        {
            map.Apply(Edit.Set(Crane).WithShapes(shapes));
            var read = map.Collider(Crane).Shapes;
            Assert.That(read.SequenceEqual(shapes), string.Join("\n", read));
            Assert.Items(string.Join(" ", shapes.Select(shape => shape.GetHashCode())), read.Select(shape => shape.GetHashCode()));
            Assert.Items("Box Sphere Capsule Hull Mesh Mesh Auto Auto", read.Select(shape => shape.Kind));
            var box = (BoxShape)read[0];
            Assert.Items("[0.0,0.0,0.0] [1.0,2.0,0.3] [0.0,45.0,0.0]", new[] { box.Center, box.HalfExtents, box.Rotation });
            var sphere = (SphereShape)read[1];
            Assert.That(sphere.Center == new Vec3(1, 2, 3) && sphere.Radius == 0.3f && sphere.Material == "ice", sphere.ToString());
            var capsule = (CapsuleShape)read[2];
            Assert.That(capsule.Center.Z == 6 && capsule.Radius == 0.5 && capsule.HalfHeight == 2, capsule.ToString());
            Assert.That(capsule.Rotation == new Vec3() && capsule.Material == null, capsule.ToString());
            Assert.Equal(new Vec3(1.1, 0, 0), ((HullShape)read[3]).Points[1]);
            Assert.Items("Dock/Crane/Arm ", read.OfType<MeshShape>().Select(mesh => mesh.Node ?? ""));
            Assert.Items("Hulls Default", read.OfType<AutoShape>().Select(auto => auto.Method));
        }
    }

    public static void EachColliderEditReachesItsField()
    {
        using (var map = Map.Parse(Harbor))
        {
            Assert.Equal(null, map.Collider("pier"));
            Assert.Equal(Shape.Cuboid(new Vec3(), new Vec3(1.5, 0.25, 5)), map.EffectiveCollider("pier").Shapes.Single());

            map.Apply(Edit.Add("bollard").WithState(State.Off).WithWasTrigger(true).WithMaterial("wood"), Edit.RenameMaterial("bollard", "wood", "ice"));
            var collider = map.Collider("bollard");
            Assert.Items("Off True ice", new object[] { collider.State, collider.WasTrigger, collider.Material });

            map.Apply(Edit.Enable("bollard"), Edit.Set("bollard").Without(Field.Material), Edit.Tidy("bollard"));
            Assert.That(map.Collider("bollard").State == State.Trigger && map.Collider("bollard").Material == null, map.Text);

            map.Apply(Edit.Remove("bollard"));
            Assert.Equal(null, map.Collider("bollard"));
        }
    }

    public static void EachEditInSpaceWritesItsText()
    {
        using (var map = Parse("[{ '$type': 'light', 'name': 'a', 'position': [1, 0, 0] }]"))
        {
            var near = new Filter().WithRecords("a").WithFields(Value.Object().With("name", "a*")).Inside(new Vec3(0, 0, 0), new Vec3(1, 1, 1));
            map.Apply(
                Edit.Translate(near, new Vec3(1, 0.4, 0)),
                Edit.Snap("a", new Vec3(1, 1, 1)),
                Edit.Rotate("a", new Vec3(0, 90, 0)).About("a"),
                Edit.Scale("a", new Vec3(2, 2, 2)).About(new Vec3(1, 0, 0)),
                Edit.Mirror(new Filter().Touching(new Vec3(3, 0, 0), new Vec3(4, 1, 1)), Axis.Y),
                Edit.Copy(Quoted("[{ '$type': 'sound', 'name': 'b' }]"), "b").WithOffset(new Vec3(0, 0, 1)),
                Edit.Duplicate("b").WithCount(1).WithOffset(new Vec3(0, 0, 1)),
                Edit.MoveInto("b 2", "b"));
            Assert.That(map.Text.Contains(Quoted("[3, 0, 0], 'rotation': [0, 90, 0], 'scale': [2, -2, 2]")), map.Text);
            Assert.That(map.Text.Contains(Quoted("'name': 'b 2', 'position': [0, 0, 1]")), map.Text);
        }
    }

    public static void EachRecordEditWritesItsText()
    {
        using (var map = Parse("[\n  { '$type': 'sound', 'id': 's1', 'name': 'bell', 'gain': 1.0 }, // loud\n  { '$type': 'sound', 'name': 'gulls' }\n]"))
        {
            var changes = map.Apply(
                Edit.Duplicate("bell").WithId("s2").WithName("gong"),
                Edit.Create(Value.Object().With("$type", "light").With("id", "l1").With("name", "lamp").With("on", true)).After("gong").Before("gulls"),
                Edit.Rename("gulls", "terns"),
                Edit.MoveBefore("terns", "gong"),
                Edit.MoveAfter("gong", "lamp"),
                Edit.Patch("lamp", Patch.Test("/on", true), Patch.Add("/at", new Vec3(1, 2, 3)), Patch.Move("/on", "/lit")),
                Edit.Patch("gong", Patch.Copy("/gain", "/max"), Patch.Remove("/gain")),
                Edit.Delete("bell"));
            Assert.Equal(
                Quoted("[\n  { '$type': 'sound', 'name': 'terns' },\n  { '$type': 'light', 'id': 'l1', 'name': 'lamp', 'lit': true, 'at': [1, 2, 3] },\n"
                    + "  { '$type': 'sound', 'id': 's2', 'name': 'gong', 'max': 1.0 }\n]"),
                map.Text);
            Assert.Items("// loud", changes.DroppedComments);
        }
        using (var map = Map.Parse(Harbor))
        {
            map.Apply(Edit.RenameMaterialEverywhere("wood", "teak"));
            Assert.Equal(Harbor.Replace("\"wood\"", "\"teak\""), map.Text);
        }
    }

    public static void RecordsAndOwnersAreListedAndFiltered()
    {
        using (var map = Map.Parse(Harbor))
        {
            Assert.Items("world pier steps gate quay buoy bollard bell", map.Records().Select(record => record.Name));
            Assert.Items("buoy bollard", map.Records(new Filter().WithType("obj*").WithName("b*")).Select(record => record.Name));
            var bell = map.Record("S-01");
            Assert.Items("sound s-01 bell /objects/7", new[] { bell.TypeName, bell.Id, bell.Name, bell.Pointer });

            Func<Filter, object[]> owners = filter => map.Owners(filter).Select(owner => (object)(owner.Part ?? owner.Name)).ToArray();
            Assert.Items("pier steps", owners(new Filter().WithKind(OwnerKind.Brush).WithHasCollider(false)));
            Assert.Items("Dock/Rope", owners(new Filter().WithState(State.Off)));
            Assert.Items("quay", owners(new Filter().WithMaterial("iron").WithShape(ShapeKind.Hull)));
            var crane = map.Owners(new Filter().WithPart("*Crane")).Single();
            Assert.Equal(new Address(crane.Id, "Dock/Crane"), crane.Address);
            Assert.Items("Part /objects/0/children/1", new object[] { crane.Kind, crane.Pointer });

            map.Apply(Edit.Disable(new Filter().WithName("buo?")));
            Assert.Items("Dock/Rope buoy", owners(new Filter().WithState(State.Off)));
        }
    }

    public static void AMissingValueIsNotJsonNull()
    {
        using (var map = Parse("{ '$type': 'map', 'name': 'm', 'a': null, 'b': { 'c': [false, 'x'] } }"))
        {
            Assert.Equal(null, map.Get("/z"));
            Assert.Equal(Value.Null, map.Get("m", "/a"));
            Assert.Equal(Value.Object().With("c", Value.Array(false, "x")), map.Get("/b"));
            Assert.Throws<InvalidCastException>(() => map.Get("/b").AsNumber());
            Assert.Throws<InvalidCastException>(() => map.Get("/b/c").AsVec3());
        }
    }

    public static void CheckGivesPlacedDiagnostics()
    {
        using (var map = Map.Parse(Harbor.Replace("\"radius\": 0.75", "\"radius\": 0")))
        {
            var found = map.Check().Single();
            Assert.Items("Error bad-size buoy 57", new object[] { found.Severity, found.Code, found.Owner, found.Line });
        }
    }

    public static void SettingsGiveTheStyleAndTheLayout()
    {
        const string Text = "[\n  {'$type':'sound','title':'gull'},\n  {'$type':'sound','title':'bell'}\n]";
        var create = Edit.Create(Value.Object().With("$type", "sound").With("title", "surf")).After("bell");
        InFolder(folder =>
        {
            var path = Path.Combine(folder, "sounds.dh-map");
            File.WriteAllText(path, Quoted(Text));
            File.WriteAllText(Path.Combine(folder, ".dhmap.jsonc"), Quoted("{ 'style': 'aligned', 'layout': { 'nameKey': 'title' } }"));
            var found = Settings.Find(path);
            Assert.Items("Aligned .dhmap.jsonc", new object[] { found.Style, Path.GetFileName(found.Path) });

            using (var map = Parse(Text, new Settings(Style.Native, found.Layout)))
            {
                map.Apply(create);
                Assert.Equal(Quoted(Text.Replace("'bell'}", "'bell'},\n  {'$type':'sound','title':'surf'}")), map.Text);
            }
            using (var map = Map.Open(path))
            using (var editor = Editor.Open(path, found))
            {
                map.Apply(create);
                editor.Apply(create);
                editor.Save();
                Assert.Equal(Quoted(Text.Replace("'bell'}", "'bell'},\n  {'$type':'sound','title':'surf'}")), map.Text);
                Assert.Equal(map.Text, File.ReadAllText(path));
                Assert.Refused("changed-on-disk", () => map.Save());
            }
        });
    }
}
