//! Components and settings, to and from JSON.

use std::fmt::{self, Display, Write};
use std::mem::size_of;

use crate::arrays::{from_base64, Arrays, MAX_ARRAYS};
use crate::json::{quote, Json};

/// What is wrong with a value, and in which of its fields.
#[derive(Debug)]
pub struct Fault {
    path: String,
    problem: String,
}

impl Fault {
    fn new(problem: impl Into<String>) -> Fault {
        Fault {
            path: String::new(),
            problem: problem.into(),
        }
    }

    fn expected(what: &str) -> Fault {
        Fault::new(format!(
            "expected {what}: build this system with the robot's types"
        ))
    }

    fn under(mut self, field: &str) -> Fault {
        self.path = format!(".{field}{}", self.path);
        self
    }
}

/// This follows the name of the component.
impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.problem)
    }
}

/// A type that can be read from a run.
pub trait Decode: Sized {
    fn decode(json: &Json, arrays: &Arrays) -> Result<Self, Fault>;

    /// Reads a list of this type. Numbers have more forms of list than this one.
    fn decode_list(json: &Json, arrays: &Arrays) -> Result<Vec<Self>, Fault> {
        decode_items(json, arrays)
    }
}

/// A type that can be written to a result.
pub trait Encode: Sized {
    fn encode(&self, to: &mut Encoder) -> Result<(), Fault>;

    /// Says whether leaving the value out means the same.
    fn is_zero(&self) -> bool {
        false
    }

    fn encode_list(items: &[Self], to: &mut Encoder) -> Result<(), Fault> {
        to.json.push('[');
        for item in items {
            to.comma();
            item.encode(to)?;
        }
        to.json.push(']');
        Ok(())
    }
}

fn decode_items<T: Decode>(json: &Json, arrays: &Arrays) -> Result<Vec<T>, Fault> {
    match json {
        Json::List(items) => items.iter().map(|item| T::decode(item, arrays)).collect(),
        _ => Err(Fault::expected("a list")),
    }
}

/// Fills a field. An older robot lacks the fields that were added since, which stay as they are.
pub fn decode_field<T: Decode>(
    object: &Json,
    name: &str,
    arrays: &Arrays,
    field: &mut T,
) -> Result<(), Fault> {
    match object.get(name.trim_start_matches("r#")) {
        Json::Null if matches!(object, Json::Object(_)) => {}
        Json::Null => return Err(Fault::expected("an object")),
        json => *field = T::decode(json, arrays).map_err(|fault| fault.under(name))?,
    }
    Ok(())
}

/// Returns the choice that a text names. The empty text is the zero value, and so the first.
/// A setting's choices come as they are in Rust, so `far_right` also names `FarRight`.
pub fn decode_choice<T: Copy>(json: &Json, choices: &[(&str, T)]) -> Result<T, Fault> {
    let text = json.text();
    let folded = |name: &str| name.replace('_', "").to_lowercase();
    let found = choices
        .iter()
        .find(|(name, _)| *name == text || text.is_empty());
    match found.or_else(|| {
        choices
            .iter()
            .find(|(name, _)| folded(name) == folded(text))
    }) {
        Some((_, choice)) if matches!(json, Json::Text(_)) => Ok(*choice),
        _ => Err(Fault::expected(&format!("a known choice, not {text:?}"))),
    }
}

/// The JSON of a run's writes, and the bytes of their arrays.
#[derive(Default)]
pub struct Encoder {
    pub(crate) json: String,
    pub(crate) arrays: Vec<u8>,
}

impl Encoder {
    /// Separates the next item from the one before, if there is one.
    pub(crate) fn comma(&mut self) {
        if !self.json.is_empty() && !self.json.ends_with(['{', '[']) {
            self.json.push(',');
        }
    }

    pub(crate) fn print(&mut self, text: impl Display) {
        let _ = write!(self.json, "{text}"); // a String takes all
    }

    pub fn open(&mut self) {
        self.json.push('{');
    }

    pub fn close(&mut self) {
        self.json.push('}');
    }

    pub fn text(&mut self, text: &str) -> Result<(), Fault> {
        self.json.push_str(&quote(text));
        Ok(())
    }

    /// Leaves out a zero unless it is `needed`, since an older robot would refuse a field that was added since.
    pub fn field<T: Encode>(&mut self, name: &str, value: &T, needed: bool) -> Result<(), Fault> {
        if value.is_zero() && !needed {
            return Ok(());
        }
        self.comma();
        self.print(format_args!("\"{name}\":"));
        value.encode(self).map_err(|fault| fault.under(name))
    }

    /// Writes a reference to an array, and returns the room for its bytes.
    fn array(&mut self, kind: &str, length: usize, item_size: usize) -> Result<&mut [u8], Fault> {
        let offset = self.arrays.len();
        if length > (MAX_ARRAYS - offset) / item_size {
            let limit = MAX_ARRAYS >> 20;
            return Err(Fault::new(format!(
                "the arrays of one run may add up to {limit} MiB"
            )));
        }
        self.print(format_args!(
            r#"{{"kind":"{kind}","length":{length},"offset":{offset}}}"#
        ));
        self.arrays.resize(offset + length * item_size, 0);
        Ok(&mut self.arrays[offset..])
    }
}

/// Returns the bytes of a list of numbers that came as a reference, or as base64.
fn array_bytes(
    json: &Json,
    kind: &str,
    item_size: usize,
    arrays: &Arrays,
) -> Result<Vec<u8>, Fault> {
    let wrong = || Fault::expected(&format!("a list of {kind}"));
    match (
        json,
        json.get("offset").number(),
        json.get("length").number::<usize>(),
    ) {
        (Json::Text(text), ..) if kind == "u8" => from_base64(text).ok_or_else(wrong),
        (_, Some(offset), Some(length)) if json.get("kind").text() == kind => arrays
            .read(offset, length.saturating_mul(item_size))
            .map_err(Fault::new),
        _ => Err(wrong()),
    }
}

/// Implements both traits for numbers. `$from_bytes` turns an array's bytes into its items.
macro_rules! numbers {
    ($($number:ident)*, $format:literal, $is_finite:expr, $from_bytes:ident) => {$(
        impl Decode for $number {
            fn decode(json: &Json, _: &Arrays) -> Result<Self, Fault> {
                json.number().ok_or_else(|| Fault::expected(stringify!($number)))
            }

            #[inline] // so that only the lists that a system uses are compiled
            fn decode_list(json: &Json, arrays: &Arrays) -> Result<Vec<Self>, Fault> {
                if let Json::List(_) = json {
                    return decode_items(json, arrays);
                }
                let bytes = array_bytes(json, stringify!($number), size_of::<Self>(), arrays)?;
                Ok($from_bytes(bytes, Self::from_le_bytes))
            }
        }

        impl Encode for $number {
            fn encode(&self, to: &mut Encoder) -> Result<(), Fault> {
                let is_finite: fn(Self) -> bool = $is_finite;
                if !is_finite(*self) {
                    return Err(Fault::new(format!("{self} is not a finite number")));
                }
                to.print(format_args!($format, self));
                Ok(())
            }

            /// Negative zero is not, so that it keeps its sign.
            fn is_zero(&self) -> bool {
                self.to_le_bytes() == [0; size_of::<Self>()]
            }

            #[inline]
            fn encode_list(items: &[Self], to: &mut Encoder) -> Result<(), Fault> {
                let room = to.array(stringify!($number), items.len(), size_of::<Self>())?;
                for (bytes, item) in room.chunks_exact_mut(size_of::<Self>()).zip(items) {
                    bytes.copy_from_slice(&item.to_le_bytes());
                }
                Ok(())
            }
        }
    )*};
}

numbers!(u8, "{}", |_| true, as_they_are);
numbers!(i8 i16 i32 i64 u16 u32 u64, "{}", |_| true, converted);
numbers!(f32 f64, "{:e}", Self::is_finite, converted);

fn as_they_are(bytes: Vec<u8>, _: fn([u8; 1]) -> u8) -> Vec<u8> {
    bytes
}

fn converted<T, const N: usize>(bytes: Vec<u8>, convert: impl Fn([u8; N]) -> T) -> Vec<T> {
    let item = |chunk: &[u8]| convert(std::array::from_fn(|i| chunk[i]));
    bytes.chunks_exact(N).map(item).collect()
}

impl Decode for bool {
    fn decode(json: &Json, _: &Arrays) -> Result<Self, Fault> {
        match json {
            Json::Bool(value) => Ok(*value),
            _ => Err(Fault::expected("true or false")),
        }
    }
}

impl Encode for bool {
    fn encode(&self, to: &mut Encoder) -> Result<(), Fault> {
        to.print(self);
        Ok(())
    }

    fn is_zero(&self) -> bool {
        !self
    }
}

impl Decode for String {
    fn decode(json: &Json, _: &Arrays) -> Result<Self, Fault> {
        match json {
            Json::Text(text) => Ok(text.clone()),
            _ => Err(Fault::expected("a text")),
        }
    }
}

impl Encode for String {
    fn encode(&self, to: &mut Encoder) -> Result<(), Fault> {
        to.text(self)
    }

    fn is_zero(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(json: &Json, arrays: &Arrays) -> Result<Self, Fault> {
        T::decode_list(json, arrays)
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, to: &mut Encoder) -> Result<(), Fault> {
        T::encode_list(self, to)
    }

    fn is_zero(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Decode, const N: usize> Decode for [T; N] {
    fn decode(json: &Json, arrays: &Arrays) -> Result<Self, Fault> {
        let items = T::decode_list(json, arrays)?;
        Self::try_from(items).map_err(|_| Fault::expected(&format!("{N} items")))
    }
}

impl<T: Encode, const N: usize> Encode for [T; N] {
    fn encode(&self, to: &mut Encoder) -> Result<(), Fault> {
        T::encode_list(self, to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::Random;

    #[derive(Debug, Default, PartialEq)]
    struct Sample {
        speed: f64,
        valid: bool,
        raw: Vec<u8>,
        pair: [u16; 2],
    }
    crate::__struct! { Sample: speed "speed" false, valid "valid" true, raw "raw" false, pair "pair" false, }

    fn decode<T: Decode>(text: &[u8], arrays: &[u8]) -> Result<T, String> {
        let arrays = Arrays::Sent(arrays.to_vec());
        T::decode(&Json::parse(text)?, &arrays).map_err(|fault| fault.to_string())
    }

    fn there_and_back<T: Decode + Encode>(value: T) -> T {
        let mut to = Encoder::default();
        value.encode(&mut to).unwrap();
        decode(to.json.as_bytes(), &to.arrays).unwrap()
    }

    #[test]
    fn numbers_keep_every_bit() {
        let mut random = Random::new(3);
        let edges = [0, 1, 1 << 31, 1 << 63, u64::MAX, (1 << 53) + 1];
        for bits in edges.into_iter().chain((0..20_000).map(|_| random.bits())) {
            let (wide, narrow) = (f64::from_bits(bits), f32::from_bits(bits as u32));
            assert_eq!(there_and_back(bits), bits);
            assert_eq!(there_and_back(bits as i64), bits as i64);
            assert_eq!(there_and_back([wide])[0].to_bits(), bits);
            assert_eq!(there_and_back([narrow])[0].to_bits(), bits as u32);
            assert!(!wide.is_finite() || there_and_back(wide).to_bits() == bits);
            assert!(!narrow.is_finite() || there_and_back(narrow).to_bits() == bits as u32);
        }
    }

    #[test]
    fn a_zero_is_left_out_unless_it_is_negative_or_needed() {
        for (speed, wanted) in [(0.0, r#"{"valid":false,"#), (-0.0, r#"{"speed":-0e0,"#)] {
            let mut to = Encoder::default();
            Sample {
                speed,
                ..Default::default()
            }
            .encode(&mut to)
            .unwrap();
            assert!(
                to.json.starts_with(wanted) && !to.json.contains("raw"),
                "{}",
                to.json
            );
        }
    }

    #[test]
    fn fields_that_only_one_side_has_do_no_harm() {
        let wanted = Sample {
            speed: 2.0,
            ..Default::default()
        };
        assert_eq!(decode(br#"{"speed":2,"newer":[1]}"#, &[]), Ok(wanted));
    }

    #[test]
    fn a_value_of_another_type_names_its_field() {
        let fault = decode::<Sample>(br#"{"pair":[1,65536]}"#, &[]).unwrap_err();
        assert!(fault.starts_with(".pair: expected u16"), "{fault}");
    }

    #[test]
    fn arrays_over_the_limit_are_refused() {
        let fault = vec![0u8; MAX_ARRAYS + 1].encode(&mut Encoder::default());
        assert!(fault.unwrap_err().to_string().contains("64 MiB"));
    }

    #[test]
    fn damaged_values_cause_no_panic() {
        let value = br#"{"speed":"NaN","raw":"AQID","pair":{"kind":"u16","length":2,"offset":4}}"#;
        let mut random = Random::new(4);
        let decodes = |_: &u32| decode::<Sample>(&random.damage(value), &[7; 8]).is_ok();
        let decoded = (0..50_000).filter(decodes).count();
        assert!((100..49_000).contains(&decoded), "{decoded} were decoded");
    }
}
