//! The functions of a merge.

use std::mem::MaybeUninit;
use std::sync::MutexGuard;

use dhmap::merge::{Merge, Side};

use crate::argument::{DhmapStr, required};
use crate::handle::{Lock, create};
use crate::reply::{DhmapReply, Outcome, act, json, run};

/// Three versions of a map, merged by meaning. Free it with `dhmap_merge_free`.
pub struct DhmapMerge(Lock<Merge>);

fn lock(merge: Option<&DhmapMerge>) -> Outcome<MutexGuard<'_, Merge>> {
    required(merge, "merge")?.0.take()
}

/// Merges three texts. A conflict does not make the call fail. An empty `base` means that both
/// sides added the file. `style` and `layout` are optional.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_merge_new(
    base: DhmapStr,
    ours: DhmapStr,
    theirs: DhmapStr,
    style: DhmapStr,
    layout: DhmapStr,
    out: Option<&mut MaybeUninit<Option<Box<DhmapMerge>>>>,
) -> DhmapReply {
    create(out, || {
        let (base, ours, theirs) = (base.text("base")?, ours.text("ours")?, theirs.text("theirs")?);
        let (style, layout) = (style.style()?, layout.layout()?);
        Ok(DhmapMerge(Lock::new(Merge::new_with(base, ours, theirs, style, layout))))
    })
}

/// Frees a merge. Null is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_merge_free(merge: Option<Box<DhmapMerge>>) {
    drop(merge);
}

/// Answers with the merged text. Each conflict that is not settled stands between git's markers.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_merge_text(merge: Option<&DhmapMerge>) -> DhmapReply {
    run(|| Ok(lock(merge)?.text()?))
}

/// Answers with an object: `clean`, `conflicts` and `diagnostics`. A conflict that is settled keeps
/// its index.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_merge_state(merge: Option<&DhmapMerge>) -> DhmapReply {
    run(|| Ok(json(&*lock(merge)?)))
}

/// Lets one side win the conflict with this index. `side` is `ours` or `theirs`.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_merge_settle(
    merge: Option<&DhmapMerge>,
    index: usize,
    side: DhmapStr,
) -> DhmapReply {
    act(|| Ok(lock(merge)?.settle(index, side.side(Side::Ours, Side::Theirs)?)?))
}

/// Lets one side win every conflict that is not settled yet.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_merge_settle_all(merge: Option<&DhmapMerge>, side: DhmapStr) -> DhmapReply {
    act(|| {
        lock(merge)?.settle_all(side.side(Side::Ours, Side::Theirs)?);
        Ok(())
    })
}
