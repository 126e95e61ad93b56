//! `dhmap merge`
