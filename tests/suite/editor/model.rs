//! The editor against a plain model, which keeps a copy of every collider for every step and asks
//! the writer what an edit does.

use dhmap::editor::Side;
use dhmap::{Code, Collider, Edit, Editor, Map, State};
use proptest::prelude::*;

use super::random::{self, Action, Mess, OWNERS, address};
use super::{map, save, stated};

type Colliders = Vec<Option<Collider>>;

#[derive(Default)]
struct Model {
    file: Colliders,
    shown: Colliders,
    undo: Vec<Colliders>,
    redo: Vec<Colliders>,
    open_groups: usize,
    /// What was shown before the open group's first change.
    before_group: Option<Colliders>,
}

fn colliders(map: &Map) -> Colliders {
    (0..OWNERS).map(|owner| stated(map, address(owner))).collect()
}

fn is_object(owner: usize) -> bool {
    owner < 2
}

fn is_bare(collider: &Option<Collider>) -> bool {
    collider.clone().unwrap_or_default() == Collider::default()
}

/// A map that spells no default.
fn map_of(colliders: &Colliders) -> Map {
    let members = |collider: &Collider| {
        let fields = serde_json::to_value(collider).unwrap();
        let default = Collider::default();
        let spelled = collider.differing_fields(&default).map(|field| field.to_string());
        spelled.map(|key| format!(", \"{key}\": {}", fields[&key])).collect::<String>()
    };
    let components: Vec<_> = colliders.iter().map(|stated| stated.as_ref().map(members)).collect();
    map(&random::spell(&components, &[], Mess::Plain))
}

/// One owner's merge, in which `winner` takes each clash. Also says whether there was one.
fn merge(owner: usize, sides: [&Option<Collider>; 3], winner: Side) -> (Option<Collider>, bool) {
    fn pick<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
        if ours == base || ours == theirs { Some(theirs) } else { (theirs == base).then_some(ours) }
    }
    let [base, ours, theirs] = sides;
    let won = if winner == Side::Ours { ours } else { theirs };
    if let Some(whole) = pick(sides) {
        return (whole.clone(), false);
    }
    if is_object(owner) && ours.is_some() != theirs.is_some() {
        return (won.clone(), true);
    }
    let [all @ .., won] = &[base, ours, theirs, won].map(|side| side.clone().unwrap_or_default());
    let all = all.each_ref();
    let switch = pick(all.map(Collider::state)).zip(pick(all.map(Collider::was_trigger)));
    let switch = switch.filter(|&(state, was_trigger)| state == State::Off || !was_trigger);
    let (slot, shapes) = (pick(all.map(Collider::material)), pick(all.map(Collider::shapes)));
    let clashes = switch.is_none() || slot.is_none() || shapes.is_none();

    let (state, was_trigger) = switch.unwrap_or((won.state(), won.was_trigger()));
    let mut merged = Collider::default().with_state(state).with_was_trigger(was_trigger);
    merged = slot.unwrap_or(won.material()).into_iter().fold(merged, Collider::with_material);
    let merged = Some(merged.with_shapes(shapes.unwrap_or(won.shapes()).to_vec()));
    let came_or_went = is_bare(ours) && ours.is_some() != base.is_some() && !clashes;
    let merged = match is_bare(&merged) && !is_object(owner) {
        false => merged,
        true if is_bare(theirs) && !came_or_went => theirs.clone(),
        true => ours.clone().filter(|_| is_bare(ours)),
    };
    (merged, clashes)
}

impl Model {
    fn show(&mut self, next: Colliders) {
        let before = std::mem::replace(&mut self.shown, next);
        if before != self.shown {
            self.redo.clear();
            match self.open_groups {
                0 => self.undo.push(before),
                _ => drop(self.before_group.get_or_insert(before)),
            }
        }
    }

    fn edit(&mut self, owner: usize, edit: &Edit) -> Result<(), Code> {
        let mut map = map_of(&self.shown);
        map.apply([edit]).map_err(|error| error.code())?;
        let mut next = colliders(&map);
        // Fields that are changed back leave the component there or missing, as the file has it.
        let spelled = serde_json::to_value(edit).unwrap();
        let insists = owner >= 4 && (spelled["op"] == "add" || spelled["shapes"].is_array());
        let is_back =
            is_bare(&next[owner]) && is_bare(&self.file[owner]) && !is_bare(&self.shown[owner]);
        if is_back && !is_object(owner) && !insists && spelled["op"] != "remove" {
            next[owner].clone_from(&self.file[owner]);
        }
        self.show(next);
        Ok(())
    }

    fn end_groups(&mut self) {
        self.open_groups = 0;
        self.undo.extend(self.before_group.take().filter(|before| *before != self.shown));
    }

    fn travel(&mut self, is_undo: bool) -> bool {
        self.end_groups();
        let (from, to) = if is_undo {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        from.pop().map(|next| to.push(std::mem::replace(&mut self.shown, next))).is_some()
    }

    /// Returns the owners in conflict, each with the collider that it gets if we win.
    fn pull(&mut self, theirs: Colliders) -> Vec<(usize, Option<Collider>)> {
        let base = std::mem::replace(&mut self.file, theirs.clone());
        let merged = |ours: &Colliders, owner: usize, winner| {
            merge(owner, [&base[owner], &ours[owner], &theirs[owner]], winner)
        };
        let wins = (0..OWNERS).map(|owner| (owner, merged(&self.shown, owner, Side::Ours)));
        let wins =
            wins.filter_map(|(owner, (won, clashes))| clashes.then_some((owner, won))).collect();

        let copies = self.undo.iter_mut().chain(&mut self.redo).chain(&mut self.before_group);
        for copy in copies.chain([&mut self.shown]) {
            *copy = (0..OWNERS).map(|owner| merged(copy, owner, Side::Theirs).0).collect();
        }
        let top = self.before_group.as_ref().unwrap_or(&self.shown);
        for stack in [&mut self.undo, &mut self.redo] {
            stack.push(top.clone());
            stack.dedup();
            stack.pop();
        }
        wins
    }
}

fn pull(editor: &mut Editor, model: &mut Model, edits: &[(usize, Edit)], we_win: bool) {
    let mut theirs = map(&(editor.text() + "// pulled\n"));
    for (_, edit) in edits {
        // Their edits are refused as often as ours, and then change nothing.
        theirs.apply([edit]).ok();
    }
    let (base, ours) = (model.file.clone(), model.shown.clone());
    let wins = model.pull(colliders(&theirs));
    assert!(editor.reload(theirs.text()).unwrap());
    assert_eq!(editor.conflicts().len(), wins.len());

    for (owner, won) in wins {
        assert_eq!(editor.save().unwrap_err().code(), Code::Conflict);
        let key = theirs.owner(address(owner)).unwrap().address().unwrap();
        let conflict = editor.conflicts().find(|conflict| *conflict.address() == key).unwrap();
        assert_eq!(
            [conflict.base(), conflict.ours(), conflict.theirs()],
            [&base, &ours, &model.file].map(|side| side[owner].as_ref())
        );
        editor.settle(address(owner), if we_win { Side::Ours } else { Side::Theirs }).unwrap();
        if we_win {
            let mut next = model.shown.clone();
            next[owner] = won;
            model.show(next);
        }
    }
    assert_eq!(editor.text(), theirs.text());
}

fn act(editor: &mut Editor, model: &mut Model, action: &Action) {
    match action {
        Action::Edit(owner, edit) => {
            let outcome = editor.apply([&**edit]).map(drop).map_err(|error| error.code());
            assert_eq!(outcome.is_ok(), model.edit(*owner, edit).is_ok(), "{outcome:?}");
        }
        Action::Undo => assert_eq!(editor.undo().is_some(), model.travel(true)),
        Action::Redo => assert_eq!(editor.redo().is_some(), model.travel(false)),
        Action::BeginGroup => {
            editor.begin_group();
            model.open_groups += 1;
        }
        Action::EndGroup => {
            editor.end_group();
            if model.open_groups > 1 { model.open_groups -= 1 } else { model.end_groups() }
        }
        Action::CancelGroup => {
            editor.cancel_group();
            model.shown = model.before_group.take().unwrap_or(model.shown.clone());
            model.open_groups = 0;
        }
        Action::Save => {
            save(editor);
            model.file.clone_from(&model.shown);
            assert_eq!(colliders(&map(&editor.text())), model.shown);
        }
        Action::Outside(edits, we_win) => pull(editor, model, edits, *we_win),
    }
}

proptest! {
    #![proptest_config(random::seeded(64))]

    #[test]
    fn the_editor_agrees_with_a_plain_model(text in random::text(Mess::Plain), actions in random::actions(3)) {
        let mut editor = Editor::new(map(&text));
        let file = colliders(editor.baseline());
        let mut model = Model { shown: file.clone(), file, ..Model::default() };
        for action in &actions {
            act(&mut editor, &mut model, action);
            for owner in 0..OWNERS {
                let (file, shown) = (&model.file[owner], &model.shown[owner]);
                prop_assert_eq!(&editor.collider(address(owner)).unwrap(), shown, "{:?}", action);
                let mark = editor.mark(address(owner)).map(|mark| (mark.before(), mark.after()));
                prop_assert_eq!(mark, (file != shown).then_some((file.as_ref(), shown.as_ref())));
            }
            let is_in_step = model.before_group.as_ref().is_some_and(|before| *before != model.shown);
            prop_assert_eq!(editor.can_undo(), is_in_step || !model.undo.is_empty());
            prop_assert_eq!(editor.can_redo(), !model.redo.is_empty());
        }
    }
}
