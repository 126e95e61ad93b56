//! Draws a diagnostic as rustc does.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::diagnostic::{Diagnostic, printable, quoted};

/// `step` is what the diagnostic's index counts, such as `edit`.
pub(super) fn render(found: &Diagnostic, step: &str, is_coloured: bool) -> String {
    let level = if found.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(
        level.primary_title(printable(found.message())).id(found.code().as_str()),
    );

    let file = found.file().map(|file| printable(&file.to_string_lossy()).into_owned());
    let mut origins = None;
    if let Some(place) = found.location() {
        let (file, (line, highlight)) = (file.unwrap_or_default(), place.excerpt());
        let [before, inside, after] =
            [&line[..highlight.start], &line[highlight.clone()], &line[highlight.end..]]
                .map(printable);
        let origin = |column: usize| format!("{file}:{}:{column}\n", place.line());
        origins = Some((origin(before.chars().count() + 1), origin(place.column())));
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + inside.len());
        let snippet = Snippet::source([before, inside, after].concat()).line_start(place.line());
        group = group.element(snippet.path(file).annotation(mark));
    } else if let Some(file) = file {
        group = group.element(Origin::path(file));
    }

    let context = [
        found.edit_index().map(|index| format!("in {step} {}", index + 1)),
        found.owner().map(|owner| format!("on {}", quoted(owner))),
        found.part().map(|part| format!("part {}", quoted(part))),
    ];
    let context: Vec<String> = context.into_iter().flatten().collect();
    if !context.is_empty() {
        group = group.element(Level::NOTE.message(context.join(", ")));
    }
    if let Some(hint) = found.hint() {
        group = group.element(Level::HELP.message(printable(hint)));
    }
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    let text = renderer.render(&[group]) + "\n\n";
    // The renderer counts the column in the excerpt, which may have been cut or escaped.
    match origins {
        Some((counted, real)) => text.replacen(&counted, &real, 1),
        None => text,
    }
}
