using System;
using System.Globalization;
using System.Linq;
using Dhmap;
using static Support;

static class NumberTests
{
    const string Buoy = "{ '$type': 'object', 'name': 'buoy', 'components': [{ '$type': 'dh.collider', 'shapes': [\n  SHAPE\n] }] }";

    static string Written(Value value)
    {
        using (var map = Parse("{'n': 7}"))
        {
            map.Patch(Patch.Replace("/n", value));
            return map.Text.Substring(6).TrimEnd('}');
        }
    }

    public static void AFloatIsWrittenInItsShortestForm()
    {
        Assert.Items("0.3 -1234.5 0.1 16777216 1.0000001 0 2", new[] { 0.3f, -1234.5f, 0.1f, 16777216f, 1.0000001f, -0f, 2f }.Select(n => Written(n)));
        Assert.Items("0.00001 100000000", new[] { 1e-5f, 1e8f }.Select(n => Written(n)));
        Assert.Equal("[0.3, 0.7, -2]", Written(new Vec3(0.3f, 0.7, -2)));
    }

    public static void ADoubleAndAnIntegerKeepTheirDigits()
    {
        Assert.Items("0.3 0.30000000000000004 -1234567.125", new[] { 0.3, 0.1 + 0.2, -1234567.125 }.Select(n => Written(n)));
        Assert.Equal("-9223372036854775807", Written(-long.MaxValue));
    }

    public static void EveryFloatReadsBackAsItself()
    {
        var random = new Random(1);
        var bytes = new byte[4];
        for (var count = 0; count < 5000; count++)
        {
            random.NextBytes(bytes);
            var number = BitConverter.ToSingle(bytes, 0);
            if (float.IsNaN(number) || float.IsInfinity(number)) continue;
            Assert.Equal(number, (float)double.Parse(((Number)number).ToString(), CultureInfo.InvariantCulture));
        }
    }

    public static void AWidenedFloatInAShapeIsWrittenShortToo()
    {
        const string Sphere = "{ 'type': 'sphere', 'center': [0, 0, 0], 'radius': 1 }";
        using (var map = Parse(Buoy.Replace("SHAPE", Sphere)))
        {
            map.Apply(Edit.Set("buoy").WithShapes(Shape.Sphere(new Vec3(), (double)0.3f)));
            Assert.Equal(Quoted(Buoy.Replace("SHAPE", Sphere.Replace("1", "0.3"))), map.Text);
        }
    }

    public static void ADragChangesOnlyTheCoordinateThatMoves()
    {
        const string Sphere = "{ 'type': 'sphere', 'center': [0.12345678901234567, 0.2, 1.50], 'radius': 1e0 }";
        using (var map = Parse(Buoy.Replace("SHAPE", Sphere)))
        {
            map.Apply(Edit.Set("buoy").WithShapes(map.Collider("buoy").Shapes[0].Translated(new Vec3(0, 0.1f, 0))));
            Assert.Equal(Quoted(Buoy.Replace("SHAPE", Sphere.Replace("0.2,", "0.3,"))), map.Text);
        }
    }

    public static void AValueThatIsHandedBackChangesNothing()
    {
        var random = new Random(2);
        // Past 1e15, digits that a double has no room for make another whole number.
        var numbers = Enumerable.Range(0, 3000).Select(_ => $"0.{random.Next()}{random.Next()}e{(random.Next(0, 60) - 44).ToString(CultureInfo.InvariantCulture)}");
        using (var map = Parse($"{{ 'n': [{string.Join(", ", numbers)}, 18446744073709551615, 0.30000001192092896, -0.0, 1e-300] }}"))
        {
            Assert.That(map.Patch(Patch.Replace("/n", map.Get("/n"))).IsEmpty, "nothing is written");
        }
    }

    public static void NaNAndInfinityAreRefused()
    {
        foreach (var number in new Value[] { float.NaN, double.NaN, float.PositiveInfinity, double.NegativeInfinity })
        {
            var found = Assert.Refused("syntax", () => Written(number));
            Assert.Equal("write a finite number", found.Hint);
        }
    }
}
