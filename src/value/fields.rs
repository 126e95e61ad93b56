//! Reads typed values, and says exactly what is wrong with those that are not.

use std::borrow::Cow;

use super::{Member, Node, Word};
use crate::diagnostic::{Code, Diagnostic, Error, Fix, all_of, quoted, suggestion};
use crate::syntax::Kind;

/// Collects what a reader finds, so that one run reports everything. A method that returns `None`
/// has recorded why.
#[derive(Debug, Default)]
pub(crate) struct Faults(pub(crate) Vec<Diagnostic>);

impl Faults {
    pub(crate) fn push(&mut self, found: Diagnostic) {
        self.0.push(found);
    }

    pub(crate) fn take<T>(&mut self, read: Result<T, Diagnostic>) -> Option<T> {
        read.map_err(|found| self.push(found)).ok()
    }

    /// Gives the last fault a better hint.
    pub(crate) fn advise(&mut self, hint: &str) {
        let last = self.0.pop();
        self.0.extend(last.map(|found| found.with_hint(hint)));
    }

    /// What was found, in the order of the text. A fault that two readers met is listed once.
    pub(crate) fn finish(mut self) -> Vec<Diagnostic> {
        self.0.sort_by_key(|found| found.span().map(|span| span.start));
        self.0.dedup_by(|a, b| (a.span(), a.message()) == (b.span(), b.message()));
        self.0
    }

    /// Runs a reader, and fails if it found any error.
    pub(crate) fn strictly<T>(read: impl FnOnce(&mut Self) -> Option<T>) -> Result<T, Error> {
        let mut faults = Self::default();
        let value = read(&mut faults);
        Error::unless_clean(faults.finish())?;
        value.ok_or_else(|| Diagnostic::read_back("a value was refused for no reason").into())
    }

    /// The `members` with the given keys. Any other key, and any repeated one, is a
    /// fault. `owner` names the object in a message, as in "a `sphere` shape".
    pub(crate) fn members<'a, const N: usize>(
        &mut self,
        members: impl Iterator<Item = Member<'a>>,
        keys: [&str; N],
        owner: impl Fn() -> String,
    ) -> [Option<Member<'a>>; N] {
        let mut found = [None; N];
        members.for_each(|member| {
            match keys.iter().position(|known| member.is(known) && !known.is_empty()) {
                Some(index) if found[index].is_some() => self.push(member.repeated()),
                Some(index) => found[index] = Some(member),
                None => self.push(unknown_key(member, &keys, &owner())),
            }
        });
        found
    }

    /// The value of a member that must be there. One spelled in another case is reported as that.
    pub(crate) fn required<'a>(
        &mut self,
        member: Option<Member<'a>>,
        object: Node<'a>,
        key: &str,
        owner: impl Fn() -> String,
    ) -> Option<Node<'a>> {
        if member.is_none() {
            match object.members().find(|member| member.compare(key).is_some()) {
                Some(miscased) => self.push(key_case(miscased, key)),
                None => self.push(
                    Diagnostic::new(Code::MissingField, format!("{} needs `{key}`", owner()))
                        .with_hint(format!("add the member `{key}`"))
                        .at(object.span()),
                ),
            }
        }
        member.map(|member| member.value)
    }

    #[inline]
    pub(crate) fn object<'a>(&mut self, node: Node<'a>, name: &str) -> Option<Node<'a>> {
        self.take(
            node.is_object().then_some(node).ok_or_else(|| wrong_type(node, name, "an object")),
        )
    }

    #[inline]
    pub(crate) fn array<'a>(&mut self, node: Node<'a>, name: &str) -> Option<Node<'a>> {
        self.take(node.is_array().then_some(node).ok_or_else(|| wrong_type(node, name, "an array")))
    }

    #[inline]
    pub(crate) fn string<'a>(&mut self, node: Node<'a>, name: &str) -> Option<Cow<'a, str>> {
        self.take(node.as_str().ok_or_else(|| wrong_type(node, name, "a string")))
    }

    pub(crate) fn boolean(&mut self, node: Node<'_>, name: &str) -> Option<bool> {
        self.take(node.as_bool().ok_or_else(|| wrong_type(node, name, "`true` or `false`")))
    }

    pub(crate) fn word<W: Word>(&mut self, node: Node<'_>, name: &str) -> Option<W> {
        self.one_of(node, name, W::ALL.iter().map(|it| it.word())).map(|index| W::ALL[index])
    }

    /// The index in `words` of the string at `node`.
    pub(crate) fn one_of<'w>(
        &mut self,
        node: Node<'_>,
        name: &str,
        words: impl Iterator<Item = &'w str> + Clone,
    ) -> Option<usize> {
        let word = self.string(node, name)?;
        self.take(words.clone().position(|known| known == word).ok_or_else(|| {
            Diagnostic::new(Code::UnknownValue, format!("{} is not a valid {name}", quoted(&word)))
                .with_choices(&word, &words.collect::<Vec<_>>())
                .at(node.span())
        }))
    }

    /// As [`one_of`](Self::one_of) for an `op`, whose hint always lists them all: the nearest word is
    /// often another operation than the one meant.
    pub(crate) fn operation(&mut self, node: Node<'_>, words: &[&str]) -> Option<usize> {
        let found = self.one_of(node, "`op`", words.iter().copied());
        let near = node.as_str().filter(|_| found.is_none()).and_then(|it| suggestion(&it, words));
        near.into_iter()
            .for_each(|near| self.advise(&format!("{near} There are {}", all_of(words))));
        found
    }

    /// Reads each element, also after one has failed.
    pub(crate) fn each<'a, T>(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        mut read: impl FnMut(&mut Self, Node<'a>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let (mut values, mut is_whole) = (Vec::new(), true);
        for node in nodes {
            match read(self, node) {
                Some(value) => values.push(value),
                None => is_whole = false,
            }
        }
        is_whole.then_some(values)
    }

    /// Reads a file of steps: an array of them, or a single one. Faults carry their step's index.
    pub(crate) fn steps<'a, T>(
        &mut self,
        root: Node<'a>,
        mut read: impl FnMut(&mut Self, Node<'a>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut index = 0;
        let steps = root.elements().chain((!root.is_array()).then_some(root));
        self.each(steps, |faults, step| {
            let mut own = Self::default();
            let value = read(&mut own, step);
            faults.0.extend(own.0.into_iter().map(|found| found.in_edit(index)));
            index += 1;
            value
        })
    }
}

/// An empty key stands for one that this kind of object does not have.
#[cold]
fn unknown_key(member: Member<'_>, keys: &[&str], owner: &str) -> Diagnostic {
    let key = member.key();
    let keys: Vec<&str> = keys.iter().copied().filter(|known| !known.is_empty()).collect();
    if let Some(known) = keys.iter().find(|known| known.eq_ignore_ascii_case(&key)) {
        return key_case(member, known);
    }
    Diagnostic::new(Code::UnknownField, format!("{} is not a field of {owner}", quoted(&key)))
        .with_choices(&key, &keys)
        .at(member.key_span())
}

#[cold]
pub(crate) fn key_case(member: Member<'_>, known: &str) -> Diagnostic {
    let (key, fix, known) = (quoted(&member.key()), Fix::Word(known.to_owned()), quoted(known));
    Diagnostic::new(Code::KeyCase, format!("{key} differs from {known} only in letter case"))
        .with_hint(format!("write {known}"))
        .with_fix(fix)
        .at(member.key_span())
}

/// `name` is the value's, as in "`radius`", and `wanted` its type, as in "a number".
#[cold]
pub(crate) fn wrong_type(node: Node<'_>, name: &str, wanted: &str) -> Diagnostic {
    let text = node.as_str().unwrap_or_default();
    let is_number = |text: &str| text.trim().parse::<f64>().is_ok_and(f64::is_finite);
    let hint = if wanted == "a number" && is_number(&text) {
        "the number is in quotes: take them off".to_owned()
    } else if wanted == "a number" && is_number(&text.replacen(',', ".", 1)) {
        "the number is in quotes and has a decimal comma: write it like `1.5`".to_owned()
    } else if wanted.contains(&format!("`{text}`")) {
        "take off the quotes".to_owned()
    } else if node.kind() == Kind::Null {
        format!("write {wanted}, or leave it out")
    } else {
        format!("write {wanted}")
    };
    Diagnostic::new(Code::WrongType, format!("{name} must be {wanted}, not {}", node.describe()))
        .with_hint(hint)
        .at(node.span())
}
