using System.IO;
using System.Linq;
using Dhmap;
using static Support;

static class EditorTests
{
    public static void AMarkHasBothCollidersUntilItIsUndone()
    {
        using (var editor = EditorOf(Harbor))
        {
            Assert.That(editor.Undo() == null && editor.Redo() == null && editor.Path == null, "a new editor has no history and no file");
            editor.Apply(Edit.Disable("gate"));
            var mark = editor.Mark("gate");
            Assert.Items("b-03 Brush gate Trigger Off", new object[] { mark.Address, mark.Kind, mark.Name, mark.Before.State, mark.After.State });
            Assert.Items("State WasTrigger", mark.Fields);
            Assert.Equal(null, mark.RecordChange);
            Assert.Equal(mark.After, editor.Collider("gate"));
            Assert.Items("True True False", new[] { editor.IsModified, editor.CanUndo, editor.CanRedo });
            using (var baseline = editor.Baseline()) Assert.Equal(mark.Before, baseline.Collider("gate"));

            Assert.Items("b-03", editor.Undo());
            Assert.Equal(null, editor.Mark("gate"));
            Assert.Items("False False True", new[] { editor.IsModified, editor.CanUndo, editor.CanRedo });
            Assert.Items("b-03", editor.Redo());
        }
    }

    public static void ACancelledDragLeavesNothing()
    {
        using (var editor = EditorOf(Harbor))
        {
            editor.BeginGroup();
            editor.Apply(Quoted("{ 'op': 'disable', 'owner': 'buoy' }"));
            Assert.Items("o-02", editor.CancelGroup());
            Assert.That(!editor.CanUndo && editor.Save().IsEmpty, "nothing is left");
        }
    }

    public static void RecordEditsHaveMarksAndAreUndoneAcrossASave()
    {
        using (var editor = EditorOf(Harbor))
        {
            editor.Apply(Edit.Duplicate("buoy").WithId("o-04").WithName("buoy2"), Edit.Delete("bollard"), Edit.MoveAfter("pier", "gate"));
            editor.Apply(Edit.Patch("bell", Patch.Add("/gain", 0.3f)));
            Assert.Items("pier:Moved bollard:Removed buoy2:Added bell:Changed", editor.Marks().Select(mark => $"{mark.Name}:{mark.RecordChange}"));
            Assert.Equal(OwnerKind.Other, editor.Mark("bell").Kind);
            Assert.Items("buoy buoy2", editor.Records(new Filter().WithName("bu*")).Select(record => record.Name));
            Assert.Equal("o-04", editor.Record("buoy2").Id);
            Assert.Equal((Number)0.3, editor.Get("bell", "/gain").AsNumber());
            Assert.Equal(null, editor.Get("bell", "/pitch"));

            var saved = editor.Save();
            Assert.Equal(editor.Text, Replay(Harbor, saved.TextEdits));
            Assert.Items("// by the steps", saved.DroppedComments);
            while (editor.CanUndo) editor.Undo();
            editor.Save();
            Assert.Equal(Harbor, editor.Text);
        }
    }

    public static void AConflictBlocksTheSaveUntilItIsSettled()
    {
        var theirs = Harbor.Replace("\"state\": \"trigger\"", "\"state\": \"solid\"").Replace("[-8, 1.25, 3]", "[-9, 1.25, 3]");
        using (var editor = EditorOf(Harbor))
        {
            editor.Apply(Edit.Disable("gate"), Edit.Patch("bollard", Patch.Replace("/position/0", -7)));
            Assert.Items("True False", new[] { editor.Reload(theirs), editor.Reload(theirs) });
            var conflicts = editor.Conflicts();
            Assert.Items("b-03 o-03", conflicts.Select(conflict => conflict.Address));
            Assert.Items("trigger off solid", new[] { conflicts[0].Base, conflicts[0].Ours, conflicts[0].Theirs }.Select(side => side["state"].AsString()));
            Assert.Equal("conflict", conflicts[0].Cause.Code);
            Assert.Items("/objects/6/position", conflicts.Skip(1).Select(conflict => conflict.Pointer));
            Assert.Refused("conflict", () => editor.Save());

            editor.Settle("gate", Side.Theirs);
            editor.Settle("bollard", Side.Ours);
            editor.Save();
            Assert.Equal(theirs.Replace("[-9,", "[-7,"), editor.Text);
        }
    }

    public static void ASaveAfterAChangeOnDiskCountsInTheTextThatWasRead()
    {
        InFolder(folder =>
        {
            var path = Path.Combine(folder, "harbor.dh-map");
            using (var editor = EditorOf(Harbor))
            {
                editor.SaveAs(path);
                Assert.That(editor.Path == path && !editor.Refresh(), "the file is the editor's");
                editor.Apply(Edit.Disable("gate"));
                var theirs = "// \U0001F6A2 门\n" + Harbor;
                File.WriteAllText(path, theirs);
                var saved = editor.Save();
                Assert.That(saved.WasRefreshed, "the file was read again");
                Assert.Equal(File.ReadAllText(path), Replay(theirs, saved.TextEdits));
            }
        });
    }

    public static void StepsHaveNamesAndADeletedFileIsWrittenAgain()
    {
        InFolder(folder =>
        {
            var path = Path.Combine(folder, "harbor.dh-map");
            using (var editor = EditorOf(Harbor))
            {
                editor.SaveAs(path);
                editor.Apply(Edit.Disable("gate"));
                editor.Apply(Edit.Disable("pier"));
                editor.NameStep("Close the pier");
                editor.Undo();
                Assert.Items("Disable gate Close the pier", new[] { editor.UndoName, editor.RedoName });
                File.Delete(path);
                Assert.That(editor.Refresh() && editor.IsDeleted, "the file is gone");
                editor.Save();
                Assert.Equal(editor.Text, File.ReadAllText(path));
            }
        });
    }

    public static void TheCompiledMapFillsInAPart()
    {
        var lamp = new Address("world", "Dock/Lamp");
        var ball = Shape.Sphere(new Vec3(), 2);
        using (var editor = EditorOf(Harbor))
        {
            Assert.Equal(null, editor.EffectiveCollider(lamp));
            using (var compiled = Map.Parse(Harbor))
            {
                compiled.SetForce(true);
                compiled.Apply(Edit.Add(lamp).WithShapes(ball), Edit.Patch(lamp, Patch.Add("/components/0/generated", true)));
                editor.SetCompiled(compiled);
            }
            Assert.Equal(ball, editor.EffectiveCollider(lamp).Shapes.Single());
        }
    }
}
