//! Random maps and edits for the property tests.

use dhmap::editor::Side;
use dhmap::{Address, Edit, Field, Filter, Patch, Shape, State};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::ball;
use super::records::put;

/// Two plain objects, two brushes, and three parts of two instances.
pub(super) const OWNERS: usize = 7;

pub(super) fn address(owner: usize) -> Address {
    match owner {
        0..4 => ["O0", "o1", "b2", "b3"][owner].into(),
        _ => (["w", "w", "v"][owner - 4], format!("p{owner}")).into(),
    }
}

/// Components in which each member says something.
const PLAIN: &[&str] = &[
    r#", "state": "trigger""#,
    r#", "state": "off", /* é */ "wasTrigger": true"#,
    r#", "material":   "wood""#,
    ", \"shapes\": [\n  { \"type\": \"sphere\", \"radius\": 1.0 }, // 🌊\n  { \"type\": \"sphere\", \"radius\": 2 }\n]",
    r#", "state": "off", "material": "iron", "shapes": []"#,
    "",
];

const ODD: &[&str] = &[
    r#", "state": "solid""#,
    r#", "state": "solid", "material": "wood""#,
    r#", "wasTrigger": false, "state": "off""#,
    r#", "state": "trigger", "shapes": [{ "type": "auto" }]"#,
    r#", "shapes": [{ "type": "auto", "method": "hulls" }, { "type": "sphere", "radius": 2 }]"#,
    r#", "shapes": [{ "type": "box", "halfExtents": [1, 1, 1] }]"#,
];

const FAULTY: &[&str] = &[
    r#", "wasTrigger": true"#,
    r#", "material": "lava""#,
    r#", "shapes": [{ "type": "sphere", "radius": 0 }]"#,
    r#", "state": "ajar""#,
];

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Mess {
    /// Comments and padding, and no more.
    Plain,
    /// Spelled defaults, and brushes with a size and a material.
    Odd,
    /// Components of type `dh.trigger` too, whatever the shapes.
    Triggers,
    /// Errors and warnings of `check` too.
    Faulty,
}

/// The members of a component for each owner, if it has one.
pub(super) fn components(mess: Mess) -> impl Strategy<Value = Vec<Option<&'static str>>> {
    let kinds = [(PLAIN, Mess::Plain), (ODD, Mess::Odd), (FAULTY, Mess::Faulty)];
    let members: Vec<_> =
        kinds.iter().filter(|kind| kind.1 <= mess).flat_map(|kind| kind.0).copied().collect();
    prop::collection::vec(prop::option::weighted(0.7, select(members)), OWNERS)
}

pub(super) fn text(mess: Mess) -> impl Strategy<Value = String> {
    let triggers = prop::collection::vec(prop::bool::weighted(0.2), OWNERS);
    let dress = (select(&["", "\u{feff}"][..]), select(&["\n", "\r\n", "\r"][..]));
    (components(mess), triggers, dress).prop_map(move |(components, triggers, (mark, newline))| {
        let triggers = if mess >= Mess::Triggers { &triggers[..] } else { &[] };
        mark.to_owned() + &spell(&components, triggers, mess).replace('\n', newline)
    })
}

/// The first brush shares the first line with the mark, and the instance `v` has no `children`
/// unless it needs them.
pub(super) fn spell(
    components: &[Option<impl AsRef<str>>],
    triggers: &[bool],
    mess: Mess,
) -> String {
    let list = |owner: usize| {
        let collider = components[owner].as_ref();
        let collider =
            collider.map(|members| format!(r#"{{ "$type": "dh.collider"{} }}"#, members.as_ref()));
        let trigger =
            (triggers.get(owner) == Some(&true)).then(|| r#"{ "$type": "dh.trigger" }"#.to_owned());
        let items: Vec<_> = collider.into_iter().chain(trigger).collect();
        (!items.is_empty()).then(|| format!(r#", "components": [{}]"#, items.join(", ")))
    };
    let [o0, o1, b2, b3] = [0, 1, 2, 3].map(|owner| list(owner).unwrap_or_default());
    let entry = |owner| {
        list(owner).map(|list| format!("\n    {{ \"path\": \"p{owner}\"{list} }}, // {owner}"))
    };
    let [p4, p5] = [4, 5].map(|owner| entry(owner).unwrap_or_default());
    let p6 = entry(6).map_or(String::new(), |entry| format!(", \"children\": [{entry}\n  ]"));
    let own = if mess >= Mess::Odd { r#", "size": [2, 2, 2], "material": "wood""# } else { "" };
    format!(
        r#"{{ "materials": {{ "wood": 1, "iron": 2 }}, "records": [ /* 🌊 */ {{ "$type": "boxBrush", "id": "b2"{own}{b2} }},
  {{ "$type": "object", "id": "o0", "name": "zero"{o0} }}, // first
  {{ "$type": "world", "id": "w", "children": [{p4}{p5}
  ] }},
  {{ "$type": "instance", "name": "v"{p6} }},
  {{ "$type": "boxBrush", "name": "b3"{b3} }},
  {{
    "$type": "object",
    "name": "o1"{o1}
  }}
] }}
"#
    )
}

pub(super) fn compiled() -> impl Strategy<Value = String> {
    let members = &[
        r#", "generated": true, "material": "wood", "shapes": [{ "type": "sphere", "radius": 1, "auto": true }]"#,
        r#", "generated": true, "material": "lava""#,
        r#", "shapes": [{ "type": "sphere", "radius": 1, "auto": true }]"#,
        r#", "state": "trigger", "shapes": [{ "type": "sphere", "radius": 1, "auto": true }, { "type": "sphere", "radius": 2 }]"#,
        r#", "state": "off", "wasTrigger": true, "material": "iron", "shapes": []"#,
    ];
    prop::collection::vec(prop::option::weighted(0.8, select(&members[..])), OWNERS)
        .prop_map(|components| spell(&components, &[], Mess::Plain))
}

/// An owner, and an edit of it that may have to be refused.
pub(super) fn edit() -> impl Strategy<Value = (usize, Edit)> {
    let lists = vec![
        vec![],
        vec![ball(1.0)],
        vec![ball(2.0), ball(1.0).with_material("iron")],
        vec![Shape::cuboid([0, 0, 0], [1, 1, 1])],
        vec![Shape::auto(Default::default())],
        vec![ball(-1.0)],
    ];
    let sometimes = |weight| prop::option::weighted(weight, any::<prop::sample::Index>());
    let fields =
        (sometimes(0.4), sometimes(0.15), sometimes(0.35), sometimes(0.35), sometimes(0.2));
    (0..OWNERS, 0..10, fields).prop_map(move |(owner, op, (state, was, slot, shapes, cleared))| {
        let mut edit = match op {
            0 => return (owner, Edit::disable(address(owner))),
            1 => return (owner, Edit::enable(address(owner))),
            2 => return (owner, Edit::remove(address(owner))),
            3 | 4 => Edit::add(address(owner)),
            _ => Edit::set(address(owner)),
        };
        if let Some(pick) = state {
            edit = edit.with_state(*pick.get(&[State::Solid, State::Off, State::Trigger]));
        }
        if let Some(pick) = was {
            edit = edit.with_was_trigger(*pick.get(&[true, false]));
        }
        if let Some(pick) = slot {
            edit = edit.with_material(*pick.get(&["wood", "iron", "wood", "iron", "lava"]));
        }
        if let Some(pick) = shapes {
            edit = edit.with_shapes(pick.get(&lists).clone());
        }
        if let Some(pick) = cleared {
            edit = edit.without(*pick.get(&[
                Field::State,
                Field::WasTrigger,
                Field::Material,
                Field::Shapes,
            ]));
        }
        (owner, edit)
    })
}

/// Those of the random maps, and those that these edits give.
const LABELS: [&str; 9] = ["o0", "zero", "o1", "b2", "b3", "w", "v", "n1", "n2"];

/// An edit of records, or of many owners.
fn record_edit() -> impl Strategy<Value = Edit> {
    let label = || select(&LABELS[..]);
    (0..17, label(), label(), 0..3).prop_map(|(op, record, other, number)| {
        let patch = |operation: Value| Patch::parse(operation.to_string()).unwrap();
        match op {
            0 | 1 => put(record, "/position", json!([0, number, 0.5])),
            2 => Edit::create(&json!({ "$type": "object", "id": other })).unwrap().after(record),
            3 => Edit::create(&json!({ "$type": "sound", "name": record })).unwrap(),
            4 => Edit::duplicate(record).with_id(other).with_name(format!("copy {other}")),
            5 => Edit::duplicate(record).with_id(other),
            6 => Edit::delete(record),
            7 => Edit::delete(("w", format!("p{}", 4 + number))),
            8 => Edit::rename(record, other),
            9 => Edit::move_before(record, other),
            10 => Edit::patch(record, patch(json!({ "op": "remove", "path": "/components/0" }))),
            11 => put(record, "/id", other),
            12 => Edit::patch(
                Filter::new().with_has_collider(true),
                patch(json!({ "op": "add", "path": "/tag", "value": number })),
            ),
            13 => Edit::disable(Filter::new().with_state(State::Trigger)),
            14 => Edit::tidy(Filter::new()),
            15 => Edit::rename_material(Filter::new(), "wood", "iron"),
            _ if number == 0 => Edit::rename_material_everywhere("oak", "wood"),
            _ => Edit::rename_material_everywhere("wood", "oak"),
        }
    })
}

#[derive(Clone)]
pub(super) enum Action {
    Edit(Box<Edit>),
    Undo,
    Redo,
    BeginGroup,
    EndGroup,
    CancelGroup,
    Save,
    /// Someone else edits the file. That side wins the conflicts.
    Outside(Vec<Edit>, Side),
}

/// On one line, so that a failing run can be read.
impl std::fmt::Debug for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Edit(edit) => write!(f, "{}", json!(edit)),
            Self::Outside(edits, side) => write!(f, "outside {} {side}", json!(edits)),
            Self::Undo => f.write_str("undo"),
            Self::Redo => f.write_str("redo"),
            Self::BeginGroup => f.write_str("begin"),
            Self::EndGroup => f.write_str("end"),
            Self::CancelGroup => f.write_str("cancel"),
            Self::Save => f.write_str("save"),
        }
    }
}

pub(super) fn actions(outside_weight: u32) -> impl Strategy<Value = Vec<Action>> {
    prop::collection::vec(action(outside_weight), 0..50)
}

fn action(outside_weight: u32) -> impl Strategy<Value = Action> {
    let any_edit = || prop_oneof![3 => edit().prop_map(|(_, edit)| edit), 2 => record_edit()];
    let outside =
        (prop::collection::vec(any_edit(), 0..6), select(&[Side::Ours, Side::Theirs][..]));
    prop_oneof![
        20 => any_edit().prop_map(|edit| Action::Edit(edit.into())),
        6 => Just(Action::Undo),
        4 => Just(Action::Redo),
        2 => Just(Action::BeginGroup),
        2 => Just(Action::EndGroup),
        1 => Just(Action::CancelGroup),
        4 => Just(Action::Save),
        outside_weight => outside.prop_map(|(edits, side)| Action::Outside(edits, side)),
    ]
}

/// The text with one word for every id that was made up, since those are random.
pub(super) fn without_fresh_ids(text: &str) -> String {
    let is_fresh = |word: &str| word.len() == 36 && word.matches('-').count() == 4;
    Vec::from_iter(text.split('"').map(|it| if is_fresh(it) { "fresh" } else { it })).join("\"")
}
