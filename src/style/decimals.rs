//! The habit of decimals: `2.50` becomes `2.60`. Nothing is ever rounded.

use std::borrow::Cow;

use super::place::Segment;
use super::precedents::{Precedents, habit};
use crate::syntax::{Kind, tokens};
use crate::value::Node;

/// Only so many of the nearest numbers can speak against a habit. Those further off may be of
/// another table.
const MOST_OPPONENTS: usize = 3;
const MOST_DECIMALS: usize = 9;

/// How many digits follow the point, for a number that has no exponent.
pub(crate) fn count(spelling: &str) -> Option<usize> {
    let decimals = spelling.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    (!spelling.contains(['e', 'E'])).then_some(decimals)
}

/// How many bytes the numbers in a text would save without their last zeros.
pub(super) fn zeros_in(text: &str) -> usize {
    let numbers = tokens(text).filter(|(kind, _)| *kind == Kind::Number).map(|(_, at)| &text[at]);
    let with_decimals = numbers.filter(|it| count(it).is_some_and(|decimals| decimals > 0));
    with_decimals.map(|it| it.len() - it.trim_end_matches('0').trim_end_matches('.').len()).sum()
}

/// The decimals that a number was given on purpose. Those of `0.30000001192092896` are a float's noise.
fn of(value: Node<'_>) -> Option<usize> {
    let spelling = (value.kind() == Kind::Number).then(|| value.spelling())?;
    count(spelling).filter(|decimals| *decimals <= MOST_DECIMALS || spelling.ends_with('0'))
}

/// The decimals of the number that a new one replaces, or else those of its precedents.
pub(super) fn wanted(
    precedents: &Precedents<'_, '_>,
    path: &[Segment<'_>],
    number: Node<'_>,
) -> usize {
    let (place, is_whole) = (precedents.place, number.as_f64().is_some_and(|it| it.fract() == 0.0));
    let replaced = place.replaced.filter(|_| path.len() == place.levels().len());
    replaced.and_then(of).unwrap_or_else(|| {
        let cousins = precedents.under_same_key(path, &|value| of(value).is_some());
        let counts = || cousins.iter().filter_map(|it| of(it.value));
        let whole = cousins
            .iter()
            .filter(|it| is_whole && it.value.as_f64().is_some_and(|it| it.fract() == 0.0));
        // A number that needed more digits than the rest does not speak against them.
        let is_unopposed = |usual: &usize| counts().take(MOST_OPPONENTS).all(|own| own >= *usual);
        let of_all = || habit(counts()).filter(is_unopposed);
        habit(whole.filter_map(|it| of(it.value))).or_else(of_all).unwrap_or(0)
    })
}

/// A number with zeros added, up to so many `decimals`. A long integer gets none, since a point would
/// make other programs read it as a float, and round it.
pub(crate) fn padded(spelling: Cow<'_, str>, decimals: usize) -> Cow<'_, str> {
    let is_long = !spelling.contains('.')
        && !spelling.parse::<i64>().is_ok_and(|it| it.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS);
    match count(&spelling).filter(|own| *own < decimals && !is_long) {
        Some(own) => {
            format!("{spelling}{}{}", if own == 0 { "." } else { "" }, "0".repeat(decimals - own))
                .into()
        }
        None => spelling,
    }
}
