//! Records: reading them, and the edits that add, move and remove them.
