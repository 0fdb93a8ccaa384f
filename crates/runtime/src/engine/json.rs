//! Reading a type from parsed JSON, with the path to whatever is wrong.
//!
//! `serde_path_to_error` does the same, but is compiled anew for each type, and would add 40 KB to the web package.

use std::fmt::{self, Display};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Expected, Unexpected, Visitor};
use serde_json::Value;

pub(super) fn read<'a, T: de::Deserialize<'a>>(value: &'a Value) -> Result<T, Misread> {
    T::deserialize(Node(value))
}

/// Boxed, since every step of reading passes one on.
#[derive(Debug)]
pub(super) struct Misread(Box<(String, String)>);

impl Misread {
    /// Such as `events[2][1]` or `envelope.intensity`. It is empty at the top.
    pub fn path(&self) -> &str {
        self.0.0.strip_prefix('.').unwrap_or(&self.0.0)
    }

    pub fn problem(&self) -> &str {
        &self.0.1
    }

    fn under_key(mut self, key: &str) -> Self {
        self.0.0.insert_str(0, &format!(".{key}"));
        self
    }

    fn under_index(mut self, index: usize) -> Self {
        self.0.0.insert_str(0, &format!("[{index}]"));
        self
    }
}

impl Display for Misread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.path() {
            "" => f.write_str(self.problem()),
            path => write!(f, "{path}: {}", self.problem()),
        }
    }
}

impl std::error::Error for Misread {}

impl de::Error for Misread {
    fn custom<T: Display>(problem: T) -> Self {
        Self(Box::new((String::new(), problem.to_string())))
    }
}

#[derive(Clone, Copy)]
struct Node<'a>(&'a Value);

impl<'a> Node<'a> {
    fn is_not(self, expected: &dyn Expected) -> Misread {
        let found = match self.0 {
            Value::Null => Unexpected::Other("null"),
            Value::Bool(switch) => Unexpected::Bool(*switch),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => Unexpected::Signed(whole),
                None => Unexpected::Float(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        Misread::invalid_type(found, expected)
    }

    fn entries(self, expected: &dyn Expected) -> Result<Entries<'a>, Misread> {
        let map = self.0.as_object().ok_or_else(|| self.is_not(expected))?;
        Ok(Entries { rest: map.iter(), current: None })
    }

    fn variant(self, expected: &dyn Expected) -> Result<Variant<'a>, Misread> {
        match self.0 {
            Value::String(name) => Ok(Variant { name, content: &Value::Null }),
            Value::Object(map) => match map.iter().next() {
                Some((name, content)) if map.len() == 1 => Ok(Variant { name, content }),
                _ => Err(Misread::invalid_value(Unexpected::Map, &"a map with a single key")),
            },
            _ => Err(self.is_not(expected)),
        }
    }
}

/// Each method asks its visitor for one kind of value only, so that no code is made for the others.
macro_rules! read_as {
    ($target:ident: $($method:ident($($unused:ty),*))*) => {$(
        fn $method<V: Visitor<'a>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Misread> {
            self.$target(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for Node<'a> {
    type Error = Misread;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(_) => self.deserialize_bool(visitor),
            Value::Number(number) if number.is_f64() => self.deserialize_f64(visitor),
            Value::Number(_) => self.deserialize_i64(visitor),
            Value::String(_) => self.deserialize_str(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        let switch = self.0.as_bool().ok_or_else(|| self.is_not(&visitor))?;
        visitor.visit_bool(switch)
    }

    fn deserialize_i64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        match (self.0.as_u64(), self.0.as_i64()) {
            (Some(whole), _) => visitor.visit_u64(whole),
            (_, Some(negative)) => visitor.visit_i64(negative),
            _ => Err(self.is_not(&visitor)),
        }
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        let number = self.0.as_f64().ok_or_else(|| self.is_not(&visitor))?;
        visitor.visit_f64(number)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        let text = self.0.as_str().ok_or_else(|| self.is_not(&visitor))?;
        visitor.visit_borrowed_str(text)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        let all = self.0.as_array().ok_or_else(|| self.is_not(&visitor))?;
        let mut items = Items { all, taken: 0 };
        let read = visitor.visit_seq(&mut items)?;
        if items.taken < all.len() {
            return Err(Misread::invalid_length(all.len(), &"fewer items"));
        }
        Ok(read)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        let entries = self.entries(&visitor)?;
        visitor.visit_map(entries)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misread> {
        let variant = self.variant(&visitor)?;
        visitor.visit_enum(variant)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_unit()
    }

    read_as! { deserialize_i64: deserialize_i8() deserialize_i16() deserialize_i32() }
    read_as! { deserialize_i64: deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() }
    read_as! { deserialize_f64: deserialize_f32() }
    read_as! { deserialize_str: deserialize_char() deserialize_string() deserialize_identifier() }
    read_as! { deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(&str, usize) }
    read_as! { deserialize_map: deserialize_struct(&str, &[&str]) }
    read_as! { deserialize_any: deserialize_bytes() deserialize_byte_buf() deserialize_unit() deserialize_unit_struct(&str) }
}

struct Items<'a> {
    all: &'a [Value],
    taken: usize,
}

impl<'a> de::SeqAccess<'a> for Items<'a> {
    type Error = Misread;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Misread> {
        let index = self.taken;
        let Some(item) = self.all.get(index) else { return Ok(None) };
        self.taken += 1;
        seed.deserialize(Node(item)).map(Some).map_err(|misread| misread.under_index(index))
    }
}

struct Entries<'a> {
    rest: serde_json::map::Iter<'a>,
    current: Option<(&'a String, &'a Value)>,
}

impl<'a> de::MapAccess<'a> for Entries<'a> {
    type Error = Misread;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Misread> {
        self.current = self.rest.next();
        let Some((key, _)) = self.current else { return Ok(None) };
        let read = seed.deserialize(BorrowedStrDeserializer::<Misread>::new(key));
        read.map(Some).map_err(|misread| misread.under_key(key))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Misread> {
        let (key, value) = self.current.expect("serde asks for a key before its value");
        seed.deserialize(Node(value)).map_err(|misread| misread.under_key(key))
    }
}

struct Variant<'a> {
    name: &'a str,
    /// Null for a bare name.
    content: &'a Value,
}

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = Misread;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Misread> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Misread>::new(self.name))?, self))
    }
}

impl<'a> de::VariantAccess<'a> for Variant<'a> {
    type Error = Misread;

    fn unit_variant(self) -> Result<(), Misread> {
        if self.content.is_null() {
            Ok(())
        } else {
            Err(Node(self.content).is_not(&"null").under_key(self.name))
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Misread> {
        seed.deserialize(Node(self.content)).map_err(|misread| misread.under_key(self.name))
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, Misread> {
        Node(self.content).deserialize_seq(visitor).map_err(|misread| misread.under_key(self.name))
    }

    fn struct_variant<V: Visitor<'a>>(self, _: &[&str], visitor: V) -> Result<V::Value, Misread> {
        Node(self.content).deserialize_map(visitor).map_err(|misread| misread.under_key(self.name))
    }
}
