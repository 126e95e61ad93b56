//! The stable name of each kind of finding.

use std::fmt;

/// Whether a finding stops the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The input is refused, or the engine would refuse it.
    Error,
    /// The work is done, and something deserves a look.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $severity:ident $name:literal,)*) => {
        /// The kind of a [`Diagnostic`](crate::Diagnostic) or an [`Error`](crate::Error).
        ///
        /// A code and its name keep their meaning in every release. Messages may be reworded.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Self::$variant,)*];

            /// The name that the command line prints, such as `unknown-owner`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// Whether findings of this kind are errors or warnings.
            pub fn severity(self) -> Severity {
                match self {
                    $(Self::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    // Text
    /// The text is not JSON with comments.
    Syntax = Error "syntax",
    /// The text holds no value.
    EmptyFile = Error "empty-file",
    /// The text ends inside a string, a comment, an object or an array.
    CutOff = Error "cut-off",
    /// The text holds git conflict markers.
    ConflictMarker = Error "conflict-marker",
    /// The text is a Git LFS pointer, and not the file it stands for.
    LfsPointer = Error "lfs-pointer",
    /// The text is larger than 1 GiB.
    TooLarge = Error "too-large",
    /// Objects and arrays nest more than 128 deep.
    TooDeep = Error "too-deep",

    // Values
    /// A value has the wrong JSON type.
    WrongType = Error "wrong-type",
    /// A required member is missing.
    MissingField = Error "missing-field",
    /// An object has a member that it does not own.
    UnknownField = Error "unknown-field",
    /// A word is none of those allowed in its place.
    UnknownValue = Error "unknown-value",
    /// A number is NaN, infinite, or too large to keep exactly.
    BadNumber = Error "bad-number",
    /// An object has the same key twice.
    RepeatedKey = Error "repeated-key",
    /// A key differs from a known one only in letter case.
    KeyCase = Error "key-case",

    // JSON Pointer and JSON Patch
    /// A JSON Pointer is malformed, or cannot be used for this operation.
    BadPointer = Error "bad-pointer",
    /// A JSON Pointer leads nowhere.
    NotFound = Error "not-found",
    /// A patch's `test` operation found another value.
    TestFailed = Error "test-failed",

    // Colliders
    /// A vector does not have three numbers.
    BadVector = Error "bad-vector",
    /// A size or radius is not positive, or a half height is negative.
    BadSize = Error "bad-size",
    /// A material is not one of the map's slots.
    UnknownMaterial = Error "unknown-material",
    /// A source file has the compiler's mark `generated` or `auto`.
    CompilerMark = Error "compiler-mark",
    /// A record that cannot own a collider has one, or is asked to.
    NotAnOwner = Error "not-an-owner",
    /// The owner of a `dh.trigger` has anything but one box.
    TriggerShape = Error "trigger-shape",
    /// `onStartTouch` is connected on an owner with no `dh.trigger`.
    MissingTrigger = Error "missing-trigger",
    /// One owner has two colliders.
    DuplicateCollider = Error "duplicate-collider",
    /// One part has two overrides.
    DuplicateOverride = Error "duplicate-override",
    /// Two records have one id.
    DuplicateId = Error "duplicate-id",
    /// A hull has fewer than four points, or is flat.
    DegenerateHull = Warning "degenerate-hull",
    /// `wasTrigger` stands beside a state other than `off`.
    StrayWasTrigger = Warning "stray-was-trigger",
    /// A `mesh` shape is on an owner that is not a part.
    MeshOffPart = Warning "mesh-off-part",

    // Edits
    /// No record has the id or name that an edit gives.
    UnknownOwner = Error "unknown-owner",
    /// Several records have the name that an edit gives.
    AmbiguousOwner = Error "ambiguous-owner",
    /// An edit would give a plain object a collider with no shapes.
    NeedsShapes = Error "needs-shapes",
    /// An edit's members contradict each other, or one of its patterns is malformed.
    BadEdit = Error "bad-edit",
    /// The changed text did not read back as asked. This is a bug in dhmap; nothing was changed.
    ReadBack = Error "read-back",
    /// An `auto` shape was put back without its `method`, which a compiled map does not keep.
    UnknownMethod = Warning "unknown-method",
    /// A brush got a collider with no material, so its collision stops wearing the brush's own.
    LostMaterial = Warning "lost-material",
    /// A `mesh` shape was added or moved, so the map has to be compiled again.
    NeedsRebuild = Warning "needs-rebuild",
    /// A comment went with the value that held it.
    DroppedComment = Warning "dropped-comment",
    /// A `where` matched no owner.
    NoMatch = Warning "no-match",

    // Files
    /// A file could not be read or written.
    Io = Error "io",
    /// A file is neither UTF-8 nor UTF-16 with a byte order mark.
    Encoding = Error "encoding",
    /// A file is read-only.
    ReadOnly = Error "read-only",
    /// A file changed on disk after it was read.
    ChangedOnDisk = Error "changed-on-disk",

    // Migrations
    /// A migration script returned an error of its own.
    Script = Error "script",
    /// A migration stopped before it had saved every map.
    Interrupted = Error "interrupted",

    // Editor
    /// An editor was asked to add or move a `mesh` shape, which only a rebuild can cook.
    CookedMesh = Error "cooked-mesh",
    /// A pending edit clashes with a change that someone else made to the file.
    Conflict = Error "conflict",
    /// A diff passed over an owner whose collider cannot be read.
    NotCompared = Warning "not-compared",

    // Import
    /// The source of an import is damaged, or is not of the format named.
    BadSource = Error "bad-source",
    /// An import would write more shapes than allowed.
    TooManyShapes = Error "too-many-shapes",
    /// A strict import would approximate, skip or leave unread a part of its source.
    Inexact = Error "inexact",
    /// An object that an import would create has the name or id of a record that it did not make.
    NameTaken = Error "name-taken",
    /// A prefab was not found, or a model has colliders that only Unity can generate.
    UnreadPrefab = Warning "unread-prefab",
    /// A Unity file lists a component or a child that it does not hold.
    IncompleteSource = Warning "incomplete-source",
    /// No imported shape has a material that was given a slot.
    UnusedMaterial = Warning "unused-material",

    // A code's position is its discriminant, which programs can see, so new ones go last.
    /// Two `.meta` files of a Unity project have one guid.
    DuplicateGuid = Warning "duplicate-guid",
    /// A map that a failed run had saved could not be put back.
    NotRestored = Error "not-restored",
    /// A `$type` or a key is nearly a known one, and so means nothing to the engine.
    NearMiss = Warning "near-miss",
    /// A brush's own material is not one of the map's slots.
    UnknownBrushMaterial = Warning "unknown-brush-material",
    /// A record's position, rotation or scale cannot be read.
    BadTransform = Warning "bad-transform",
    /// A connection names a record that the map does not have.
    UnknownTarget = Warning "unknown-target",
    /// A map's overrides do not have the key that addresses a part.
    MissingPartKey = Warning "missing-part-key",
    /// A forced edit gave the map an error of `check`.
    BrokenRecord = Warning "broken-record",
    /// Three versions could not be merged by meaning, so their lines were merged.
    LineMerge = Warning "line-merge",
    /// An import replaces or takes out something that a person may have changed.
    Overwritten = Warning "overwritten",
    /// A transform would shear a box or a record, or stretch a sphere or a capsule.
    Distorted = Error "distorted",
    /// A copied record wears a slot that has another material in the map that it came from.
    SlotDiffers = Warning "slot-differs",
    /// A brush states no size.
    MissingSize = Warning "missing-size",
    /// A record's scale has a zero.
    ZeroScale = Warning "zero-scale",
    /// An entry among records or components has no `$type`.
    MissingType = Warning "missing-type",
    /// `autoCollision` is none of the known modes.
    BadAutoCollision = Warning "bad-auto-collision",
    /// Several records answer to a connection's target.
    AmbiguousTarget = Warning "ambiguous-target",
    /// Two solid shapes fill the same space.
    CoincidentSolids = Warning "coincident-solids",
    /// A record's model is not in the project, so its parts are not known.
    ModelNotFound = Warning "model-not-found",
    /// A model is broken, or too large.
    BadModel = Error "bad-model",
    /// An override or a `mesh` shape names a part that the model does not have.
    UnknownPart = Warning "unknown-part",
    /// A part has no vertices, or is too flat for a hull.
    NoFit = Error "no-fit",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
