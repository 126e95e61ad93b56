//! The component's closed vocabularies.

/// An enum whose variants are spelled as words in a file.
pub(crate) trait Word: Copy + 'static {
    const ALL: &[Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.word() == word)
    }
}

/// Declares an enum, the word for each variant, and a `Serialize` and `Display` that write it.
macro_rules! words {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $word:literal,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant,)*
        }

        impl $crate::collider::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str($crate::collider::Word::word(*self))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::collider::Word::word(*self))
            }
        }
    };
}
pub(crate) use words;

words! {
    /// What a collider does to whatever meets it.
    #[derive(Default)]
    pub enum State {
        /// It blocks.
        #[default]
        Solid = "solid",
        /// It does nothing.
        Off = "off",
        /// It overlaps, and blocks nothing.
        Trigger = "trigger",
    }
}

words! {
    /// How the compiler builds an `auto` shape from its owner's render mesh.
    #[derive(Default)]
    pub enum Method {
        /// The compiler's choice.
        #[default]
        Default = "default",
        /// A box.
        Box = "box",
        /// Convex hulls.
        Hulls = "hulls",
        /// The mesh's own triangles.
        Mesh = "mesh",
    }
}

words! {
    /// The `type` of a shape.
    pub enum ShapeKind {
        /// `box`
        Box = "box",
        /// `sphere`
        Sphere = "sphere",
        /// `capsule`
        Capsule = "capsule",
        /// `hull`
        Hull = "hull",
        /// `mesh`
        Mesh = "mesh",
        /// `auto`
        Auto = "auto",
    }
}

words! {
    /// One of a collider's fields. They are listed in the order in which new ones are written.
    #[derive(PartialOrd, Ord)]
    pub enum Field {
        /// `state`
        State = "state",
        /// `wasTrigger`
        WasTrigger = "wasTrigger",
        /// `material`
        Material = "material",
        /// `shapes`
        Shapes = "shapes",
    }
}

words! {
    /// The three kinds of thing that can have a collider.
    pub enum OwnerKind {
        /// A plain object.
        Object = "object",
        /// A box brush.
        Brush = "brush",
        /// A part of an instance's model.
        Part = "part",
    }
}
