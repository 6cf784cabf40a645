//! The tokens of HTK's definition language: `~h`, `"name"`, `<KEYWORD>` and numbers.

use std::fmt::Write;
use std::path::Path;

use diana_formats::{Error, Result, decode_text, quoted};

/// A reader that knows its place, for errors.
pub struct Tokens<'a> {
    path: &'a Path,
    text: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self { path, text, rest: text.trim_start() }
    }

    pub fn is_finished(&self) -> bool {
        self.rest.is_empty()
    }

    /// The letter of the macro that comes next, if one does.
    pub fn macro_type(&mut self) -> Option<char> {
        let letter = self.rest.strip_prefix('~')?.chars().next()?;
        self.advance(1 + letter.len_utf8());
        Some(letter.to_ascii_lowercase())
    }

    /// The name of a macro of this type, if one comes next.
    pub fn reference(&mut self, letter: char) -> Result<Option<String>> {
        if !self.rest.strip_prefix('~').is_some_and(|rest| rest.starts_with(letter)) {
            return Ok(None);
        }
        self.advance(2);
        self.name().map(Some)
    }

    /// The keyword that comes next, without its brackets, and without moving past it.
    pub fn peek_keyword(&self) -> Option<&'a str> {
        Some(self.rest.strip_prefix('<')?.split_once('>')?.0)
    }

    /// Moves past `<keyword>` if it comes next.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let found = self.peek_keyword().is_some_and(|next| next.eq_ignore_ascii_case(keyword));
        if found {
            self.advance(keyword.len() + 2);
        }
        found
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        if self.accept(keyword) { Ok(()) } else { Err(self.expected(&format!("<{keyword}>"))) }
    }

    /// A name, quoted or bare, in which `\303` stands for a byte and `\x` for x.
    pub fn name(&mut self) -> Result<String> {
        let quote = self.rest.bytes().next().filter(|byte| b"\"'".contains(byte));
        let mut rest = &self.rest.as_bytes()[usize::from(quote.is_some())..];
        let mut name = Vec::new();
        loop {
            let (byte, length) = match *rest {
                [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                    ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
                }
                [b'\\', byte, ..] => (byte, 2),
                [byte, ..] if Some(byte) == quote => break rest = &rest[1..],
                [] | [b'\n', ..] if quote.is_some() => {
                    return Err(self.expected("a name and its closing quote"));
                }
                [byte, ..] if quote.is_some() || !byte.is_ascii_whitespace() => (byte, 1),
                _ => break,
            };
            name.push(byte);
            rest = &rest[length..];
        }
        if name.is_empty() {
            return Err(self.expected("a name"));
        }
        self.advance(self.rest.len() - rest.len());
        decode_text(self.path, &name).map(|name| name.trim_end_matches('\n').to_owned())
    }

    /// A whole number from 1 to `most`. `what` names it in errors.
    pub fn count(&mut self, what: &str, most: usize) -> Result<usize> {
        let word = self.word();
        let count: u64 = word.parse().map_err(|_| self.expected(what))?;
        if !(1..=most as u64).contains(&count) {
            return Err(self.error(format!("{what} is {count}, but must be from 1 to {most}")));
        }
        self.advance(word.len());
        Ok(count as usize)
    }

    pub fn number(&mut self) -> Result<f32> {
        let word = self.word();
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.advance(word.len());
        Ok(number)
    }

    pub fn numbers(&mut self, count: usize) -> Result<Vec<f32>> {
        (0..count).map(|_| self.number()).collect()
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        let read = &self.text[..self.text.len() - self.rest.len()];
        Error::new(self.path, cause).line(read.matches('\n').count() + 1)
    }

    pub fn expected(&self, wanted: &str) -> Error {
        match self.rest.split_whitespace().next() {
            Some(found) => self.error(format!("expected {wanted}, but found {}", quoted(found))),
            None => self.error(format!("the file ends where {wanted} should be")).remedy("Copy it again."),
        }
    }

    fn word(&self) -> &'a str {
        let end = self.rest.bytes().position(|byte| byte.is_ascii_whitespace() || b"<~".contains(&byte));
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }
}

/// A name as HTK writes it, which [`Tokens::name`] reads back.
pub fn quote_name(name: &str) -> String {
    let mut quoted = String::from('"');
    for byte in name.bytes() {
        let _ = match byte {
            b'"' | b'\\' => write!(quoted, "\\{}", char::from(byte)),
            b' '..=b'~' => write!(quoted, "{}", char::from(byte)),
            _ => write!(quoted, "\\{byte:03o}"),
        };
    }
    quoted + "\""
}
