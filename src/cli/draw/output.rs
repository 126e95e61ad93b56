//! Where a picture goes. A slip such as swapped arguments must not cost anyone a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::Stop;
use crate::cli::console::Console;
use crate::cli::input::is_stdin;
use crate::diagnostic::{Code, Error};
use crate::file::{TextFile, save_bytes};
use crate::text::BYTE_ORDER_MARK;

/// An SVG under such a name would open in no viewer.
const OTHER_FORMATS: [&str; 7] = ["png", "jpg", "jpeg", "gif", "bmp", "webp", "pdf"];

pub(super) enum SvgOutput {
    Printed,
    /// A file that is absent, empty or a picture, and its bytes.
    Saved(PathBuf, Option<Vec<u8>>),
    /// A pipe or a device such as `/dev/null`, which holds nothing to lose.
    Stream(PathBuf, File),
}

impl SvgOutput {
    pub(super) fn at(path: &Path) -> Result<Self, Stop> {
        if is_stdin(path) {
            return Ok(Self::Printed);
        }
        let extension = path.extension().unwrap_or_default();
        if let Some(format) = OTHER_FORMATS.iter().find(|it| extension.eq_ignore_ascii_case(it)) {
            let advice = format!("`draw` writes SVG, not {format}: end the name in `.svg`");
            return Err(Stop::Usage(advice));
        }
        let failed = |cause| Error::io("write", path, cause);
        // Windows has no metadata for its null device.
        if cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul") {
            let device = File::options().write(true).open(path).map_err(failed)?;
            return Ok(Self::Stream(path.to_owned(), device));
        }
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => Self::in_place_of(path),
            Ok(metadata) => {
                let stream = open_stream(path, metadata.file_type()).map_err(failed)?;
                Ok(Self::Stream(path.to_owned(), stream))
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
                Ok(target) => Self::at(&Path::new(".").join(path).with_file_name("").join(target)),
                Err(_) => Ok(Self::Saved(path.to_owned(), None)),
            },
            Err(cause) => Err(failed(cause).into()),
        }
    }

    fn in_place_of(path: &Path) -> Result<Self, Stop> {
        match TextFile::read(path) {
            Ok(file) if is_empty_or_svg(&file.text) => {
                Ok(Self::Saved(path.to_owned(), Some(file.encode(&file.text).into())))
            }
            Err(error) if error.code() == Code::Io => Err(error.into()),
            _ => Err(Stop::Usage(format!(
                "`-o` would overwrite {}, which is no SVG: give a file such as `map.svg`",
                path.display()
            ))),
        }
    }

    pub(super) fn write(self, picture: String, console: &mut Console) -> Result<(), Error> {
        match self {
            Self::Printed => console.text(&picture),
            Self::Saved(_, Some(old)) if old == picture.as_bytes() => {}
            Self::Saved(path, old) => save_bytes(&path, old.as_deref(), picture.as_bytes())?,
            Self::Stream(path, mut stream) => stream
                .write_all(picture.as_bytes())
                .map_err(|cause| Error::io("write", &path, cause))?,
        }
        Ok(())
    }
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn open_stream(path: &Path, kind: fs::FileType) -> io::Result<File> {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
        if kind.is_fifo() {
            // A plain open would wait for a reader without end. This one stays open meanwhile, or
            // the reader would see the end.
            let probe = options.clone().custom_flags(nix::libc::O_NONBLOCK).open(path);
            let _held = probe.map_err(|cause| match cause.raw_os_error() {
                Some(nix::libc::ENXIO) => io::Error::other("it is a pipe that no program reads"),
                _ => cause,
            })?;
            return options.open(path);
        }
        if kind.is_block_device() {
            return Err(io::Error::other("it is a disk"));
        }
    }
    options.open(path)
}

/// Only the first tag counts, so a picture that was cut off can be drawn again.
fn is_empty_or_svg(text: &str) -> bool {
    let mut rest = text.trim_start_matches(BYTE_ORDER_MARK).trim_start();
    if rest.is_empty() {
        return true;
    }
    // What may stand before the root. A doctype's own declarations end at a `>` too.
    let prolog = [("<?", "?>"), ("<!--", "-->"), ("<!", ">"), ("]", ">")];
    while let Some((_, closer)) = prolog.iter().find(|(opener, _)| rest.starts_with(opener)) {
        rest = rest.split_once(closer).map_or("", |(_, after)| after.trim_start());
    }
    let tag = rest.split(|c: char| c.is_whitespace() || c == '>' || c == '/').next();
    matches!(tag, Some("<svg" | "<svg:svg"))
}
