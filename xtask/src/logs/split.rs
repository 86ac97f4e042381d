//! Splits a log into JSON objects, holding one at a time.
//!
//! Logs come as JSON lines, as pretty-printed objects, as one array, or as payloads that were
//! appended with no line break between them. All are objects with separators in between, so
//! [`Splitter`] only matches braces. Whether an object is valid JSON is for the parser to say.

use std::io::{self, BufRead};

/// A larger row is counted and passed over.
pub const MAX_ROW_BYTES: usize = 64 << 20;
/// The buffer is given back after a row that is larger.
const USUAL_BYTES: usize = 1 << 20;

/// The next thing in a log.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// An object, with the line that it starts on.
    Row {
        line: usize,
        bytes: &'a [u8],
    },
    /// A line with no object in it, or an object that is cut off.
    Broken,
    TooLong,
}

/// Yields the [`Piece`]s of a log.
pub struct Splitter<'a, R> {
    input: R,
    on_bytes: &'a dyn Fn(u64),
    buffer: Vec<u8>,
    line: usize,
    is_in_array: bool,
}

/// How far into an object the bytes so far have led.
#[derive(Default)]
struct Nesting {
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    starts_line: bool,
    lines: usize,
}

/// Why an object ends.
enum End {
    Closed,
    CutOff,
}

impl Nesting {
    /// How many of these bytes belong to the object, and its end if that is among them.
    fn follow(&mut self, bytes: &[u8], is_in_array: bool) -> (usize, Option<End>) {
        let mut at = 0;
        while at < bytes.len() {
            let byte = bytes[at];
            if self.is_in_string {
                match byte {
                    b'\n' => return (at, Some(End::CutOff)),
                    b'"' if !self.is_escaped => self.is_in_string = false,
                    _ => self.is_escaped = byte == b'\\' && !self.is_escaped,
                }
            } else {
                match byte {
                    // An inner object is indented, so this one is the next row.
                    b'{' if self.starts_line && !is_in_array => return (at, Some(End::CutOff)),
                    b'{' => self.depth += 1,
                    b'}' if self.depth == 1 => return (at + 1, Some(End::Closed)),
                    b'}' => self.depth -= 1,
                    b'"' => self.is_in_string = true,
                    b'\n' => self.lines += 1,
                    _ => {}
                }
                self.starts_line = byte == b'\n';
            }
            at += 1;
        }
        (at, None)
    }
}

impl<'a, R: BufRead> Splitter<'a, R> {
    /// `on_bytes` gets the size of each further part that is read.
    pub fn new(input: R, on_bytes: &'a dyn Fn(u64)) -> Self {
        Self {
            input,
            on_bytes,
            buffer: Vec::new(),
            line: 1,
            is_in_array: false,
        }
    }

    /// None at the end of the log.
    pub fn next(&mut self) -> io::Result<Option<Piece<'_>>> {
        let (mut has_text, mut has_quote, mut size) = (false, false, 0);
        let found = loop {
            let Some(&byte) = self.input.fill_buf()?.first() else {
                break None;
            };
            match byte {
                // A time or a label may come first, but the tail of a cut-off row may not.
                b'{' if !has_quote => break Some(byte),
                b'\n' if has_text => break None,
                b'\n' => self.line += 1,
                b'[' | b']' => self.is_in_array = byte == b'[',
                // The last three are a byte order mark.
                b' ' | b'\t' | b'\r' | b',' | 0xef | 0xbb | 0xbf => {}
                _ => (has_text, has_quote) = (true, has_quote || byte == b'"'),
            }
            self.input.consume(1);
            size += 1;
        };
        (self.on_bytes)(size);
        match found {
            Some(_) => self.object().map(Some),
            None => Ok(has_text.then_some(Piece::Broken)),
        }
    }

    fn object(&mut self) -> io::Result<Piece<'_>> {
        self.buffer.clear();
        self.buffer.shrink_to(USUAL_BYTES);
        let (mut nesting, mut size) = (Nesting::default(), 0);
        let end = loop {
            let bytes = self.input.fill_buf()?;
            if bytes.is_empty() {
                break End::CutOff;
            }
            let (taken, end) = nesting.follow(bytes, self.is_in_array);
            size += taken;
            if size <= MAX_ROW_BYTES {
                self.buffer.extend_from_slice(&bytes[..taken]);
            }
            self.input.consume(taken);
            (self.on_bytes)(taken as u64);
            if let Some(end) = end {
                break end;
            }
        };
        let line = self.line;
        self.line += nesting.lines;
        Ok(match end {
            _ if size > MAX_ROW_BYTES => Piece::TooLong,
            End::CutOff => Piece::Broken,
            End::Closed => Piece::Row {
                line,
                bytes: &self.buffer,
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// Each row as `LINE:TEXT` without its blanks, and each broken piece as `!`.
    fn pieces(log: &str, buffer: usize) -> Vec<String> {
        let input = io::BufReader::with_capacity(buffer, log.as_bytes());
        let (mut splitter, mut pieces) = (Splitter::new(input, &|_| {}), Vec::new());
        while let Some(piece) = splitter.next().unwrap() {
            pieces.push(match piece {
                Piece::Row { line, bytes } => {
                    format!("{line}:{}", str::from_utf8(bytes).unwrap()).replace([' ', '\n'], "")
                }
                _ => "!".into(),
            });
        }
        pieces
    }

    #[rstest]
    #[case::lines("\u{feff}{}\r\n\r\n{}", &["1:{}", "3:{}"])]
    #[case::glued(r#"{"a":"}\"{\\"}{}"#, &[r#"1:{"a":"}\"{\\"}"#, "1:{}"])]
    #[case::pretty("{\n \"a\": {\n }\n}\n{}", &[r#"1:{"a":{}}"#, "5:{}"])]
    #[case::array("[\n{\"a\":[\n{}]},\n{}\n]\n[{}]", &[r#"2:{"a":[{}]}"#, "4:{}", "6:{}"])]
    #[case::labelled("[12:00] hook: {}\n", &["1:{}"])]
    #[case::cut_in_text("{\"a\n{}", &["!", "2:{}"])]
    #[case::cut_after_key("{\"a\":\n{}", &["!", "2:{}"])]
    #[case::cut_array("[{}, {\"a\"", &["1:{}", "!"])]
    #[case::tail("a\",\"b\":{}}\n{}\ntext", &["!", "2:{}", "!"])]
    fn objects_are_found(
        #[case] log: &str,
        #[case] expected: &[&str],
        #[values(1, 64)] buffer: usize,
    ) {
        assert_eq!(pieces(log, buffer), expected);
    }
}
