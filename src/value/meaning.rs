//! Values by what they mean, apart from how they are spelled.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use indexmap::IndexMap;
use serde_json::Value;

use super::{Member, Node};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::syntax::{Kind, unescape};

/// An object's members in order, by key.
pub(crate) type Members<'a> = IndexMap<Cow<'a, str>, Member<'a>, foldhash::fast::RandomState>;

/// Fails on a repeated key, since such an object has no one meaning.
pub(crate) fn members_by_key(object: Node<'_>) -> Result<Members<'_>, Diagnostic> {
    let mut members = Members::default();
    for member in object.members() {
        if members.insert(member.key(), member).is_some() {
            return Err(member.repeated());
        }
    }
    Ok(members)
}

/// Whether two values mean the same. The order of members and the spelling of scalars do not count.
///
/// Equal text is not read. An object that repeats a key is the same as another only member by member.
pub(crate) fn same(a: Node<'_>, b: Node<'_>) -> bool {
    if a.kind() != b.kind() || (a.is_container() && a.len() != b.len()) {
        return false;
    }
    let is_spelled_alike = match a.is_container() {
        true => a.span().len() == b.span().len() && a.text() == b.text(),
        false => a.spelling() == b.spelling(),
    };
    is_spelled_alike
        || match a.kind() {
            Kind::String => {
                unescape(a.spelling()).is_ok_and(|text| Ok(text) == unescape(b.spelling()))
            }
            Kind::Number => decimal(a).is_some_and(|a| Some(a) == decimal(b)),
            Kind::Array => a.items().zip(b.items()).all(|(a, b)| same(a, b)),
            _ => match (members_by_key(a), members_by_key(b)) {
                (Ok(a), Ok(b)) => {
                    a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a.value, b.value)))
                }
                _ => (a.members().zip(b.members()))
                    .all(|(a, b)| a.has_key_of(b) && same(a.value, b.value)),
            },
        }
}

/// A hash that is equal for values that are the [`same`].
pub(crate) fn fingerprint(node: Node<'_>) -> u64 {
    let hasher = FixedState::default();
    let content = match node.kind() {
        Kind::String => hasher.hash_one(node.as_str()),
        Kind::Number => node.as_f64().map_or(0, |number| (number + 0.0).to_bits()),
        Kind::Array => node.items().fold(0, |sum, item| hasher.hash_one((sum, fingerprint(item)))),
        Kind::Object => node.members().fold(0_u64, |sum, member| {
            sum.wrapping_add(hasher.hash_one((member.key(), fingerprint(member.value))))
        }),
        _ => 0,
    };
    hasher.hash_one((node.kind(), content))
}

/// From here on an `f64` does not hold every whole number.
const LAST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A number as a plain decimal: a whole one with all its digits, and any other as the shortest that
/// reads back as the same `f64`. `None` if it has a point or an exponent, and is out of that range.
fn decimal(number: Node<'_>) -> Option<Cow<'_, str>> {
    let spelling = number.spelling();
    if !spelling.contains(['.', 'e', 'E']) {
        return Some(Cow::Borrowed(if spelling == "-0" { "0" } else { spelling }));
    }
    let value = number.as_f64().filter(|value| value.is_finite())?;
    let exact = (value.abs() >= LAST_EXACT).then(|| whole_digits(spelling)).flatten();
    Some(Cow::Owned(exact.unwrap_or_else(|| (value + 0.0).to_string())))
}

/// The sign and the digits of a number that is finite and at least 1, if it is whole.
fn whole_digits(spelling: &str) -> Option<String> {
    let (mantissa, exponent) = spelling.split_once(['e', 'E']).unwrap_or((spelling, "0"));
    let (sign, mantissa) = mantissa.split_at(usize::from(mantissa.starts_with('-')));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let point = whole.len().checked_add_signed(exponent.parse().ok()?)?;
    let digits = [whole, fraction].concat();
    let digits = digits.trim_end_matches('0');
    let zeros = "0".repeat(point.checked_sub(digits.len())?);
    Some([sign, digits.trim_start_matches('0'), &zeros].concat())
}

/// How a number is written. Only one that would need a long run of zeros gets an exponent. One with
/// more digits than an `f64` keeps stays as it is spelled.
pub(crate) fn shortest(number: Node<'_>) -> Result<Cow<'_, str>, Diagnostic> {
    let plain = decimal(number).ok_or_else(|| out_of_range(number))?;
    if significant_digits(&plain).ne(significant_digits(number.spelling())) {
        return Ok(number.spelling().into());
    }
    let is_far = |value: &f64| *value != 0.0 && !(1e-10..1e21).contains(&value.abs());
    Ok(match (plain, number.as_f64().filter(is_far)) {
        (Cow::Owned(plain), Some(value)) if plain == value.to_string() => {
            format!("{value:e}").into()
        }
        (plain, _) => plain,
    })
}

fn significant_digits(spelling: &str) -> impl Iterator<Item = char> {
    let mantissa = spelling.split(['e', 'E']).next().unwrap_or_default();
    mantissa.trim_matches(['-', '0', '.']).chars().filter(|sign| *sign != '.')
}

pub(crate) fn out_of_range(number: Node<'_>) -> Diagnostic {
    let message = format!("{} reads as infinity", quoted(number.spelling()));
    Diagnostic::new(Code::BadNumber, message).with_hint("write a smaller number").at(number.span())
}

/// Fails on a value that cannot be written: one with a repeated key or a number out of range.
pub(crate) fn validate(node: Node<'_>) -> Result<(), Diagnostic> {
    match node.kind() {
        Kind::Number => shortest(node).map(drop)?,
        Kind::Object => members_by_key(node).map(drop)?,
        _ => {}
    }
    node.items().try_for_each(validate)
}

pub(crate) fn to_value(node: Node<'_>) -> Result<Value, Diagnostic> {
    Ok(match node.kind() {
        Kind::Object => {
            let members = members_by_key(node)?.into_iter();
            let members =
                members.map(|(key, member)| Ok((key.into_owned(), to_value(member.value)?)));
            Value::Object(members.collect::<Result<_, Diagnostic>>()?)
        }
        Kind::Array => Value::Array(node.items().map(to_value).collect::<Result<_, _>>()?),
        Kind::String => node.as_str().into(),
        Kind::Number => Value::Number(node.spelling().parse().map_err(|_| out_of_range(node))?),
        _ => node.as_bool().into(),
    })
}

/// Whether it is a position, a colour or the like, which is compared and merged as one value.
pub(crate) fn is_vector(node: Node<'_>) -> bool {
    const LONGEST: usize = 4;
    node.is_array() && node.len() <= LONGEST && is_numbers(node)
}

pub(crate) fn is_numbers(list: Node<'_>) -> bool {
    list.items().all(|item| item.kind() == Kind::Number)
}
