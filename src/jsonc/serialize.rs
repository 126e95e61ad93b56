//! Turns a `Serialize` value into a document of its own, to be compared and written from.

use serde::ser::{self, Serialize, Serializer};

use super::Document;
use crate::diagnostic::{Code, Diagnostic, Error};

/// Goes through text and not `serde_json::Value`, which would widen `0.1_f32`.
pub(crate) fn literal(value: &(impl Serialize + ?Sized)) -> Result<Document, Error> {
    if let Err(NotFinite(true)) = value.serialize(FiniteCheck) {
        let found = Diagnostic::new(Code::BadNumber, "JSON cannot hold NaN or infinity");
        return Err(found.with_hint("give a finite number").into());
    }
    let text = serde_json::to_string(value).map_err(|cause| {
        Diagnostic::new(Code::WrongType, format!("the value has no JSON form: {cause}"))
            .with_hint("keys must be strings or numbers")
    })?;
    Document::parse(text).map_err(|error| error.map(Diagnostic::nowhere))
}

/// Finds the floats that serde_json would silently write as `null`.
#[derive(Clone, Copy)]
struct FiniteCheck;

/// `false` for a value's own error, which serde_json then reports.
#[derive(Debug, thiserror::Error)]
#[error("the value cannot be serialized")]
struct NotFinite(bool);

impl ser::Error for NotFinite {
    fn custom<T>(_: T) -> Self {
        Self(false)
    }
}

type Checked<T = ()> = Result<T, NotFinite>;

/// Implements methods that pass, that go on as the checker, or that check one inner value.
macro_rules! methods {
    (pass $($method:ident($($argument:ty),*))*) => {
        $(fn $method(self, $(_: $argument),*) -> Checked { Ok(()) })*
    };
    (open $($method:ident($($argument:ty),*))*) => {
        $(fn $method(self, $(_: $argument),*) -> Checked<Self> { Ok(self) })*
    };
    (check $receiver:ty: $($method:ident($($argument:ty),*))*) => {
        $(fn $method<T: Serialize + ?Sized>(self: $receiver, $(_: $argument,)* value: &T) -> Checked {
            value.serialize(FiniteCheck)
        })*
    };
}

macro_rules! compounds {
    ($($name:ident { $($methods:tt)* })*) => {
        $(impl ser::$name for FiniteCheck {
            type Ok = ();
            type Error = NotFinite;
            methods!(check &mut Self: $($methods)*);
            methods!(pass end());
        })*
    };
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&'static str) }
    SerializeStructVariant { serialize_field(&'static str) }
}

impl Serializer for FiniteCheck {
    type Ok = ();
    type Error = NotFinite;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, value: f32) -> Checked {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Checked {
        if value.is_finite() { Ok(()) } else { Err(NotFinite(true)) }
    }

    methods! { pass
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128) serialize_none() serialize_unit()
        serialize_unit_struct(&'static str) serialize_unit_variant(&'static str, u32, &'static str)
    }

    methods! { open
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_struct(&'static str, usize) serialize_tuple_struct(&'static str, usize)
        serialize_struct_variant(&'static str, u32, &'static str, usize)
        serialize_tuple_variant(&'static str, u32, &'static str, usize)
    }

    methods! { check Self:
        serialize_some() serialize_newtype_struct(&'static str)
        serialize_newtype_variant(&'static str, u32, &'static str)
    }
}
