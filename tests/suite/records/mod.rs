//! Records of any type: finding them, and editing them whole.

mod editing;
mod manual;
mod raise;
mod reading;
