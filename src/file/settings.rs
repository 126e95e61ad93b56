//! A project's settings file. Only the nearest one counts, and a mistake in it is an error.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::{TextFile, from_here};
use crate::diagnostic::{Code, Diagnostic, Error, Severity, quoted, suggestion};
use crate::jsonc::Document;
use crate::map::{Layout, Map};
use crate::style::Style;
use crate::value::{Faults, Node, members_by_key, words, wrong_type};

pub(crate) const SETTINGS_FILE: &str = ".dhmap.jsonc";

/// What a project's `.dhmap.jsonc` says: the [`Style`] of new text, the [`Layout`] of its maps, and
/// how much each finding weighs.
/// The command line looks for that file by itself, and the library only when asked.
///
/// ```
/// use dhmap::{MapFile, Settings, Style};
/// # let project = tempfile::tempdir().unwrap();
/// # let path = project.path().join("quay.dh-map");
/// # std::fs::write(&path, "{}").unwrap();
/// # std::fs::write(project.path().join(".dhmap.jsonc"), r#"{ "style": "aligned" }"#).unwrap();
///
/// let settings = Settings::find(&path)?;
/// assert_eq!(settings.style(), Style::Aligned);
/// let file = MapFile::open(&path)?.with_layout(settings.layout()).with_style(settings.style());
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings {
    path: Option<PathBuf>,
    style: Style,
    layout: Arc<Layout>,
    levels: Arc<HashMap<Code, Level>>,
    /// From the file's folder.
    models: Option<String>,
}

words! {
    /// What a project makes of the findings of one code.
    enum Level {
        Allow = "allow",
        Warn = "warn",
        Deny = "deny",
    }
}

impl Settings {
    /// Reads the nearest `.dhmap.jsonc` in a map's folder or above it. With none, these are the
    /// defaults. The map need not exist, and a folder may stand for the maps in it.
    ///
    /// # Errors
    /// Every mistake in that file, or in a layout file that it names, each with its place.
    pub fn find(map: impl AsRef<Path>) -> Result<Self, Error> {
        let map = Path::new(".").join(map);
        let start = if map.is_dir() { &map } else { map.parent().unwrap_or(&map) };
        let Some(folder) = start.ancestors().find_map(|above| above.canonicalize().ok()) else {
            return Ok(Self::default());
        };
        let mut candidates = folder.ancestors().map(|above| above.join(SETTINGS_FILE));
        // A link that leads nowhere is taken, so that it is reported.
        match candidates.find(|path| path.symlink_metadata().is_ok()) {
            Some(path) => Self::read(&path),
            None => Ok(Self::default()),
        }
    }

    /// The file that was found.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// How new text is written.
    pub fn style(&self) -> Style {
        self.style
    }

    /// The names by which a map's structure is known.
    pub fn layout(&self) -> Arc<Layout> {
        self.layout.clone()
    }

    /// The folder in which models are looked for, besides the map's and the project's.
    pub fn models(&self) -> Option<PathBuf> {
        let parts = self.models.as_ref()?.split(['/', '\\']).filter(|part| !part.contains(':'));
        Some(self.path()?.parent()?.join(PathBuf::from_iter(parts)))
    }

    /// The findings of [`Map::check`] as the file's `codes` would have them: left out, warnings or errors.
    #[must_use]
    pub fn weigh(&self, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let weighed = found.into_iter().filter_map(|found| match self.levels.get(&found.code()) {
            None => Some(found),
            Some(Level::Allow) => None,
            Some(Level::Warn) => Some(found.with_severity(Severity::Warning)),
            Some(Level::Deny) => Some(found.with_severity(Severity::Error)),
        });
        weighed.collect()
    }

    pub(crate) fn open(&self, file: &TextFile) -> Result<Map, Error> {
        Ok(self.map_of(file.document()?))
    }

    pub(crate) fn map_of(&self, document: Document) -> Map {
        Map::from(document.with_style(self.style)).with_layout(self.layout())
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let file = read_regular(path)?;
        let stated = file.document()?.read(read_members);
        let (settings, layout) = stated.map_err(|error| error.in_file(&file.path))?;
        let layout = match layout {
            LayoutSource::Here(layout) => *layout,
            LayoutSource::InFile(name) => {
                let file = read_regular(&path.parent().unwrap_or(path).join(name))?;
                Layout::parse(file.text.as_str()).map_err(|error| error.in_file(&file.path))?
            }
        };
        Ok(Self { path: Some(path.to_owned()), layout: Arc::new(layout), ..settings })
    }
}

/// Nobody named this file in the command, so it must not be a pipe that keeps them waiting.
fn read_regular(path: &Path) -> Result<TextFile, Error> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::io("read", path, io::Error::other("it is not a regular file")));
    }
    TextFile::read(&from_here(path))
}

/// Where the layout is.
enum LayoutSource {
    Here(Box<Layout>),
    InFile(String),
}

fn read_members(faults: &mut Faults, root: Node<'_>) -> Option<(Settings, LayoutSource)> {
    let members = faults.object(root, "a settings file")?.members();
    let [schema, style, layout, codes, models] =
        faults.members(members, ["$schema", "style", "layout", "codes", "models"], || {
            "a settings file".to_owned()
        });
    if let Some(schema) = schema {
        faults.string(schema.value, "`$schema`");
    }
    // An earlier release had the style `plain`. Settings that name it get the default.
    let style = style.filter(|it| it.value.as_str().as_deref() != Some("plain"));
    let style = style.map_or(Some(Style::default()), |it| faults.word(it.value, "`style`"));
    let models = models.and_then(|it| faults.string(it.value, "`models`")).map(String::from);
    let levels = codes.map_or(Some(HashMap::default()), |it| read_levels(faults, it.value));
    let layout = match layout.map(|member| (member.value, member.value.as_str())) {
        None => LayoutSource::Here(Box::default()),
        Some((_, Some(name))) => LayoutSource::InFile(name.into_owned()),
        Some((node, _)) if node.is_object() => {
            LayoutSource::Here(Layout::read(faults, node)?.into())
        }
        Some((node, _)) => faults.take(Err(wrong_type(node, "`layout`", "an object or a path")))?,
    };
    Some((
        Settings { style: style?, levels: Arc::new(levels?), models, ..Settings::default() },
        layout,
    ))
}

fn read_levels(faults: &mut Faults, codes: Node<'_>) -> Option<HashMap<Code, Level>> {
    let members = members_by_key(faults.object(codes, "`codes`")?);
    let levels = faults.take(members)?.into_iter().filter_map(|(name, member)| {
        let code = Code::ALL.iter().find(|code| code.as_str() == name).ok_or_else(|| {
            let hint = suggestion(&name, Code::ALL.iter().map(|code| code.as_str()));
            Diagnostic::new(Code::UnknownField, format!("{} is no code", quoted(&name)))
                .with_hint(
                    hint.unwrap_or_else(|| "a finding shows its code in brackets".to_owned()),
                )
                .at(member.key_span())
        });
        Some((*faults.take(code)?, faults.word(member.value, "level")?))
    });
    Some(levels.collect())
}

/// How each map comes by its settings. What is given here wins over a file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lookup {
    pub(crate) reads_files: bool,
    pub(crate) style: Option<Style>,
    pub(crate) layout: Option<Arc<Layout>>,
}

impl Lookup {
    pub(crate) fn settings(&self, map: &Path) -> Result<Settings, Error> {
        let found = if self.reads_files { Settings::find(map)? } else { Settings::default() };
        let layout = self.layout.clone().unwrap_or_else(|| found.layout());
        Ok(Settings { style: self.style.unwrap_or(found.style), layout, ..found })
    }
}
