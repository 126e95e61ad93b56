//! `dhmap init`
