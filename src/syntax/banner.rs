//! The rule, such as `----`, that makes a comment on a line of its own a banner.

use super::Kind;

/// So many of one of these in a row are a rule. Amid words it takes one more, as `a === b` and
/// `file:///` are none.
const RULE_LEN: usize = 3;
const RULE_SIGNS: &str = "-=*#/~_+─━═";

/// Whether a token is a comment that holds a rule.
pub(crate) fn is_banner(kind: Kind, text: &str) -> bool {
    kind.is_comment() && has_rule(text)
}

fn has_rule(comment: &str) -> bool {
    let block = comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/"));
    let text = block.unwrap_or(&comment[2..]).trim();
    let (mut previous, mut run) = (' ', 0);
    text.char_indices().any(|(at, sign)| {
        run = if sign == previous { run + 1 } else { 1 };
        previous = sign;
        let end = at + sign.len_utf8();
        let is_amid = end > run * sign.len_utf8() && end < text.len();
        run >= RULE_LEN + usize::from(is_amid) && RULE_SIGNS.contains(sign)
    })
}
