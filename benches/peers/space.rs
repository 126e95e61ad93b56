//! What it costs to move records in the world.

use dhmap::{Edit, Map};

use crate::maps::{FieldEdit, Form, MB, Sample};
use crate::measure::{in_turns, ratio, seconds, time};
use crate::{Table, rows};

type Transform = (&'static str, fn(&FieldEdit) -> Edit);

const TRANSFORMS: [Transform; 2] = [
    ("`translate` along all three axes", |it| Edit::translate(&it.owner, [1.5, -0.25, 3.0])),
    ("`rotate` by 30° about the origin", |it| Edit::rotate(&it.owner, [0, 30, 0])),
];

pub(crate) fn table() -> Table {
    Table {
        name: "space",
        title: "Open 10 MB, move 10,000 records by an edit each, new text out",
        columns: "Edit | Moving | 10,000 collider edits | Ratio",
        rows: rows(TRANSFORMS, cells),
    }
}

fn cells((name, transform): Transform) -> Vec<String> {
    let sample = Sample::new(Form::Records, 10 * MB);
    let fields = sample.edits(10_000);
    let [moves, colliders] =
        [transform, FieldEdit::edit].map(|edit| Vec::from_iter(fields.iter().map(edit)));
    let run = |edits: &[Edit]| {
        time(|| {
            let mut map = Map::parse(sample.text.as_str()).expect("the sample is sound");
            map.apply(edits).expect("the edits apply");
            map.text()
        })
    };
    let [moving, editing] = in_turns([&|| run(&moves), &|| run(&colliders)]);
    vec![name.to_owned(), seconds(moving), seconds(editing), ratio(moving, editing)]
}
