//! JSON, as far as the protocol needs it.

use std::fmt::Write;

/// A component nests 32 deep at most, and a message adds a few levels.
const MAX_DEPTH: usize = 128;

/// A parsed value. A number keeps its text, so that it is rounded only once, to the type of its field.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::derive_partial_eq_without_eq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Json, String> {
        let text = std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8")?;
        let mut parser = Parser { rest: text };
        match parser.value(0) {
            Some(value) if parser.peek().is_none() => Ok(value),
            _ => Err(format!(
                "it is not JSON, or is nested over {MAX_DEPTH} deep, at byte {}",
                text.len() - parser.rest.len()
            )),
        }
    }

    /// Returns an object's member, or null.
    pub(crate) fn get(&self, key: &str) -> &Json {
        let found = self.members().iter().find(|(name, _)| name == key);
        found.map_or(&Json::Null, |(_, value)| value)
    }

    pub(crate) fn members(&self) -> &[(String, Json)] {
        match self {
            Json::Object(members) => members,
            _ => &[],
        }
    }

    pub(crate) fn items(&self) -> &[Json] {
        match self {
            Json::List(items) => items,
            _ => &[],
        }
    }

    pub(crate) fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            _ => "",
        }
    }

    /// The robot quotes NaN, the infinities and integers beyond 2^53, so a text is read too.
    pub(crate) fn number<T: std::str::FromStr>(&self) -> Option<T> {
        match self {
            Json::Number(digits) | Json::Text(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Json::Null)
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n']);
        self.rest.bytes().next()
    }

    fn take(&mut self, token: &str) -> Option<()> {
        self.peek();
        self.rest = self.rest.strip_prefix(token)?;
        Some(())
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        if depth > MAX_DEPTH {
            return None;
        }
        match self.peek()? {
            b'n' => self.take("null").map(|()| Json::Null),
            b't' => self.take("true").map(|()| Json::Bool(true)),
            b'f' => self.take("false").map(|()| Json::Bool(false)),
            b'"' => self.text().map(Json::Text),
            b'[' => self.each("[", "]", |p| p.value(depth + 1)).map(Json::List),
            b'{' => self.each("{", "}", |p| p.member(depth)).map(Json::Object),
            _ => self.number(),
        }
    }

    fn member(&mut self, depth: usize) -> Option<(String, Json)> {
        let key = self.text()?;
        self.take(":")?;
        Some((key, self.value(depth + 1)?))
    }

    fn each<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl Fn(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.take(open)?;
        let mut items = Vec::new();
        while self.take(close).is_none() {
            if !items.is_empty() {
                self.take(",")?;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn number(&mut self) -> Option<Json> {
        let is_part = |c: char| matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E');
        let after = self.rest.trim_start_matches(is_part);
        let digits = &self.rest[..self.rest.len() - after.len()];
        digits.parse::<f64>().ok()?;
        self.rest = after;
        Some(Json::Number(digits.to_owned()))
    }

    fn text(&mut self) -> Option<String> {
        self.take("\"")?;
        let mut text = String::new();
        loop {
            let (plain, special) = self.rest.split_at(self.rest.find(['"', '\\'])?);
            text.push_str(plain);
            self.rest = &special[1..];
            if special.starts_with('"') {
                return Some(text);
            }
            text.push(self.escape()?);
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        match letter {
            '"' | '\\' | '/' => Some(letter),
            'b' => Some('\u{8}'),
            'f' => Some('\u{c}'),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            'u' => self.code_point(),
            _ => None,
        }
    }

    /// The robot sends a byte that is not UTF-8 as a lone surrogate, which a String cannot hold.
    fn code_point(&mut self) -> Option<char> {
        let first = code_unit(self.rest)?;
        self.rest = &self.rest[4..];
        let second = self.rest.strip_prefix("\\u").and_then(code_unit);
        let decoded = char::decode_utf16([first, second.unwrap_or(0)]).next()?;
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        if character.len_utf16() == 2 {
            self.rest = &self.rest[6..];
        }
        Some(character)
    }
}

fn code_unit(text: &str) -> Option<u16> {
    let digits = text.get(..4).filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}

/// Returns a text as a JSON string.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\0'..='\u{1f}' => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(character)); // a String takes all
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz::Random;

    #[test]
    fn escapes_are_read() {
        let parsed = Json::parse(br#" "\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00\udcff\ud83d\u0041" "#);
        let wanted = "\"\\/\u{8}\u{c}\n\r\té😀\u{fffd}\u{fffd}A";
        assert_eq!(parsed.unwrap().text(), wanted);
    }

    #[test]
    fn what_is_not_json_is_refused() {
        for text in "|[1,]|[,1]|[1 2]|{\"a\"}|{a:1}|\"a|\"\\u+123\"|-|1e|nul|1 1|NaN".split('|') {
            assert!(Json::parse(text.as_bytes()).is_err(), "{text}");
        }
    }

    #[test]
    fn depth_is_limited() {
        let nested = |n| Json::parse(("[".repeat(n) + &"]".repeat(n)).as_bytes());
        assert!(nested(MAX_DEPTH).is_ok());
        assert!(nested(1_000_000).unwrap_err().contains("nested over"));
    }

    #[test]
    fn any_text_comes_back_from_its_quotation() {
        let mut random = Random::new(1);
        for _ in 0..5_000 {
            let bytes = random.damage("a\"\\\n\0é😀".as_bytes());
            let text = String::from_utf8_lossy(&bytes);
            assert_eq!(Json::parse(quote(&text).as_bytes()).unwrap().text(), text);
        }
    }

    #[test]
    fn damaged_messages_cause_no_panic() {
        let message = r#"{"a":[1,-2.5e3,true,null,{"é":"\ud83d\ude00\n"}],"b":{},"c":false}"#;
        let mut random = Random::new(2);
        let parses = |_: &u32| Json::parse(&random.damage(message.as_bytes())).is_ok();
        let parsed = (0..50_000).filter(parses).count();
        assert!((100..49_000).contains(&parsed), "{parsed} were parsed");
    }
}
