//! The names by which a map's structure is known.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::str::FromStr;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::collider::Field;
use crate::diagnostic::Error;
use crate::jsonc::Document;
use crate::value::{Faults, Member, Node, Word, members_by_key};

/// The other key by which an override can address its part.
pub(super) const TARGET: &str = "target";

pub(crate) const AUTO_COLLISION: &str = "autoCollision";
/// The methods of an `auto` shape, and two words for none.
pub(crate) const AUTO_COLLISION_MODES: [&str; 6] =
    ["default", "box", "hulls", "mesh", "none", "off"];

macro_rules! layout {
    ($($(#[$doc:meta])* $field:ident $key:literal = $default:literal,)*) => {
        /// Every name in a map around the collider itself.
        ///
        /// The engine documents the component and not the file that holds it, so some of the
        /// defaults are assumed. A layout file is a JSONC object with any of these fields, in
        /// camel case. `Serialize` writes one.
        ///
        /// ```
        /// use dhmap::Layout;
        ///
        /// let mut layout = Layout::default();
        /// layout.part_key = "node".to_owned();
        /// assert_eq!(layout, Layout::parse(r#"{ "partKey": "node" }"#)?);
        /// # Ok::<(), dhmap::Error>(())
        /// ```
        #[derive(Debug, Clone, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Layout {
            /// The `$type`s of an instance: `instance` and `world`.
            pub instance_types: Vec<String>,
            /// For the key of a list, the key that identifies its items in place of the id. Merges,
            /// diffs and edits by value go by it. By default there are none.
            pub item_keys: BTreeMap<String, String>,
            $($(#[$doc])* #[doc = concat!("By default `", $default, "`.")] pub $field: String,)*
        }

        impl Default for Layout {
            fn default() -> Self {
                let instance_types = vec!["instance".to_owned(), "world".to_owned()];
                Self { instance_types, item_keys: BTreeMap::new(), $($field: $default.to_owned(),)* }
            }
        }

        impl Layout {
            pub(crate) fn read(faults: &mut Faults, root: Node<'_>) -> Option<Self> {
                let (members, keys) = (faults.object(root, "a layout")?.members(), ["instanceTypes", "itemKeys", $($key,)*]);
                let [instance_types, item_keys, $($field,)*] = faults.members(members, keys, || "a layout".to_owned());
                let mut layout = Self::default();
                if let Some(list) = instance_types.and_then(|member| faults.array(member.value, "`instanceTypes`")) {
                    let names = list.elements().filter_map(|name| faults.string(name, "an instance type"));
                    layout.instance_types = names.map(String::from).collect();
                }
                if let Some(lists) = item_keys.and_then(|member| faults.object(member.value, "`itemKeys`")) {
                    for (list, member) in faults.take(members_by_key(lists)).unwrap_or_default() {
                        let key = faults.string(member.value, "the key of a list's items");
                        layout.item_keys.extend(key.map(|key| (list.into_owned(), key.into_owned())));
                    }
                }
                $(if let Some(name) = $field.and_then(|member| faults.string(member.value, concat!("`", $key, "`"))) {
                    layout.$field = name.into_owned();
                })*
                Some(layout)
            }
        }

        impl Serialize for Layout {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut map = serializer.serialize_map(None)?;
                map.serialize_entry("instanceTypes", &self.instance_types)?;
                map.serialize_entry("itemKeys", &self.item_keys)?;
                $(map.serialize_entry($key, &self.$field)?;)*
                map.end()
            }
        }
    };
}

layout! {
    /// The `$type` of a plain object.
    object_type "objectType" = "object",
    /// The `$type` of a brush.
    brush_type "brushType" = "boxBrush",
    /// The root's list of records, to which an import adds its own.
    objects_key "objectsKey" = "objects",
    /// A record's id.
    id_key "idKey" = "id",
    /// A record's name.
    name_key "nameKey" = "name",
    /// An owner's list of components.
    components_key "componentsKey" = "components",
    /// An owner's wiring of outputs to inputs.
    connections_key "connectionsKey" = "connections",
    /// The name of the record that a connection leads to.
    target_key "targetKey" = "target",
    /// An instance's list of overrides.
    children_key "childrenKey" = "children",
    /// The path of the part that an override addresses. Unless it is changed, `target` does too.
    part_key "partKey" = "path",
    /// The root's object of material slots.
    materials_key "materialsKey" = "materials",
    /// The root's member that brings in slots from another map.
    inherits_key "inheritsKey" = "inherits",
    /// A brush's full size.
    size_key "sizeKey" = "size",
    /// A brush's own material slot.
    material_key "materialKey" = "material",
    /// A record's position.
    position_key "positionKey" = "position",
    /// A record's rotation, in Euler degrees.
    rotation_key "rotationKey" = "rotation",
    /// A record's scale.
    scale_key "scaleKey" = "scale",
    /// The model that a record shows.
    model_key "modelKey" = "model",
}

impl Layout {
    /// Parses a layout file. A field that it leaves out keeps its default.
    ///
    /// # Errors
    /// Every syntax error, or else every unknown or malformed member.
    pub fn parse(text: impl Into<String>) -> Result<Self, Error> {
        Document::parse(text)?.read(Self::read)
    }

    /// Whether a member's value is a material slot, in whatever object it stands.
    pub(crate) fn names_slot(&self, member: Member<'_>) -> bool {
        member.is(Field::Material.word()) || member.is(&self.material_key)
    }

    /// The key by which an override addresses its part.
    #[inline]
    pub(crate) fn part_key_in(&self, entry: Node<'_>) -> &str {
        crate::value::part_key_in(entry, &self.part_key)
    }

    /// The path of the part that an override addresses.
    #[inline]
    pub(crate) fn path_of<'a>(&self, entry: Node<'a>) -> Option<Cow<'a, str>> {
        entry.get_str(self.part_key_in(entry))
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}
