//! The component's closed vocabularies.

use crate::value::words;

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
    /// The kinds of thing that can have a collider, and all the rest.
    pub enum OwnerKind {
        /// A plain object.
        Object = "object",
        /// A box brush.
        Brush = "brush",
        /// A part of an instance's model.
        Part = "part",
        /// A record that can have none. Only an editor's mark is of this kind.
        Other = "other",
    }
}
