using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>How closely new text follows the file that it is written into.</summary>
    public enum Style
    {
        /// <summary>The file's own habits: line breaks, spacing, braces, the order of keys and escapes.</summary>
        Native,
        /// <summary>As <see cref="Native"/>, and a line that is edited also keeps the file's columns and decimals.</summary>
        Aligned,
    }

    /// <summary>The style and the layout to open a map with.</summary>
    public sealed class Settings
    {
        /// <summary>Settings that are given here. The layout is the text of a layout file, or null for the default.</summary>
        public Settings(Style style = Style.Native, string layout = null)
        {
            Style = style;
            Layout = layout;
        }

        /// <summary>Reads the nearest <c>.dhmap.jsonc</c> in a map's folder or above it. With none, these are the defaults.</summary>
        /// <exception cref="DhmapException">That file has mistakes.</exception>
        public static Settings Find(string path)
        {
            var json = Call.Json(call => Native.dhmap_settings_find(call.Lend(path, nameof(path))));
            return new Settings(Words.Styles.Read(json["style"]), json["layout"].ToString()) { Path = json["path"].AsString() };
        }

        /// <summary>How new text is written.</summary>
        public Style Style { get; }

        /// <summary>The names by which a map's structure is known, as the text of a layout file.</summary>
        public string Layout { get; }

        /// <summary>The file that <see cref="Find"/> found, or null.</summary>
        public string Path { get; private set; }
    }
}
