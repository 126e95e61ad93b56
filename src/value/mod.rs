//! JSON values, read straight from a text and its outline. Nothing here changes a text.

mod fields;
mod identity;
mod meaning;
mod node;
mod source;
mod word;

pub(crate) use fields::{Faults, key_case, wrong_type};
pub(crate) use identity::{Identity, IdentityKeys, Naming, part_key_in};
pub(crate) use meaning::{
    Members, fingerprint, is_numbers, is_vector, members_by_key, out_of_range, same, shortest,
    to_value, validate,
};
pub(crate) use node::{Case, Member, Node, NodeId, Slot};
pub(crate) use source::Source;
pub(crate) use word::{Word, words};
