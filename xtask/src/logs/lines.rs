//! Splits a log into rows, holding one at a time.

use std::io::{self, BufRead, Read};

use serde::de::IgnoredAny;

pub const MAX_LINE_BYTES: usize = 64 << 20;
/// The buffer is given back after a row that is larger.
const USUAL_BYTES: usize = 1 << 20;

pub enum Line<'a> {
    Row { number: usize, bytes: &'a [u8] },
    TooLong,
}

pub struct Lines<'a, R> {
    input: R,
    on_bytes: &'a dyn Fn(u64),
    buffer: Vec<u8>,
    count: usize,
}

impl<'a, R: BufRead> Lines<'a, R> {
    pub fn new(input: R, on_bytes: &'a dyn Fn(u64)) -> Self {
        Self {
            input,
            on_bytes,
            buffer: Vec::new(),
            count: 0,
        }
    }

    /// A line, or the several lines of a pretty-printed object.
    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        self.buffer.clear();
        self.buffer.shrink_to(USUAL_BYTES);
        if self.append_line()? == 0 {
            return Ok(None);
        }
        let number = self.count;
        if self.next_line_continues()? && self.is_unfinished() {
            while self.buffer.len() <= MAX_LINE_BYTES && self.next_line_continues()? {
                self.append_line()?;
            }
        }
        if self.buffer.len() > MAX_LINE_BYTES {
            if !self.buffer.ends_with(b"\n") {
                (self.on_bytes)(self.input.skip_until(b'\n')? as u64);
            }
            return Ok(Some(Line::TooLong));
        }
        let bytes = self.row();
        Ok(Some(Line::Row { number, bytes }))
    }

    fn row(&self) -> &[u8] {
        let row = self.buffer.strip_prefix("\u{feff}".as_bytes());
        row.unwrap_or(&self.buffer).trim_ascii()
    }

    fn append_line(&mut self) -> io::Result<usize> {
        let room = (MAX_LINE_BYTES + 1 - self.buffer.len()) as u64;
        let size = (self.input.by_ref().take(room)).read_until(b'\n', &mut self.buffer)?;
        (self.on_bytes)(size as u64);
        self.count += 1;
        Ok(size)
    }

    fn next_line_continues(&mut self) -> io::Result<bool> {
        let next = self.input.fill_buf()?.first();
        Ok(next.is_some_and(|byte| b" \t\r\n\"}".contains(byte)))
    }

    fn is_unfinished(&self) -> bool {
        self.row().starts_with(b"{")
            && serde_json::from_slice::<IgnoredAny>(self.row()).is_err_and(|error| error.is_eof())
    }
}
