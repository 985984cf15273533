//! Praat's text formats for a TextGrid.
//!
//! The long and the short format are one: numbers, quoted texts and flags in a fixed order. All
//! else, such as `xmin =` and `intervals [3]:`, is a comment.

use std::ops::Range;

use anyhow::{Result, anyhow, bail, ensure};

use crate::table::line_ends;

/// A tier of intervals. Tiers of points are passed over.
#[derive(Debug, PartialEq)]
pub struct Tier {
    /// Its name.
    pub name: String,
    /// Its intervals, in order.
    pub intervals: Vec<Interval>,
}

/// A stretch of time with its label.
#[derive(Debug, PartialEq)]
pub struct Interval {
    /// The line of its label, from 1.
    pub line: usize,
    /// Its start and its end.
    pub seconds: Range<f64>,
    /// Without spaces around it.
    pub label: String,
}

/// Reads the interval tiers. An error starts with its line.
pub fn parse(text: &str) -> Result<Vec<Tier>> {
    let mut values = Values {
        rest: text,
        line: 1,
    };
    values
        .tiers()
        .map_err(|cause| anyhow!("line {}: {cause}", values.line))
}

struct Values<'a> {
    rest: &'a str,
    line: usize,
}

enum Value<'a> {
    Number(&'a str),
    Text(&'a str),
    Flag(&'a str),
}

impl<'a> Values<'a> {
    fn tiers(&mut self) -> Result<Vec<Tier>> {
        let kind = self.text("the file type").unwrap_or_default();
        ensure!(
            kind.starts_with("ooTextFile") && self.text("the object class")? == "TextGrid",
            "this is not a TextGrid from Praat's \"Save as text file\" or \"Save as short text file\""
        );
        self.seconds()?;
        let count = match self.next() {
            Some(Value::Flag("<exists>")) => self.count("the number of tiers")?,
            Some(Value::Flag("<absent>")) => 0,
            _ => bail!("<exists> should stand here"),
        };
        let mut tiers = Vec::new();
        for _ in 0..count {
            let (class, name) = (self.text("a tier's class")?, self.text("a tier's name")?);
            self.seconds()?;
            let count = self.count("the size of a tier")?;
            match class.as_str() {
                "IntervalTier" => tiers.push(Tier {
                    name,
                    intervals: self.intervals(count)?,
                }),
                "TextTier" => (0..count).try_for_each(|_| {
                    self.number("a point's time")
                        .and_then(|_| self.text("a point's label"))
                        .map(drop)
                })?,
                _ => bail!(
                    "`{class:.60}` is no kind of tier; is the size of the tier before it right?"
                ),
            }
        }
        ensure!(
            self.next().is_none(),
            "there is more here than the sizes of the tiers allow for"
        );
        Ok(tiers)
    }

    fn intervals(&mut self, count: usize) -> Result<Vec<Interval>> {
        let mut intervals = Vec::<Interval>::new();
        for _ in 0..count {
            let (seconds, label) = (self.seconds()?, self.text("an interval's label")?);
            ensure!(
                seconds.start <= seconds.end,
                "the interval ends at {} s, before its start at {} s",
                seconds.end,
                seconds.start
            );
            intervals.push(Interval {
                line: self.line,
                seconds,
                label: label.trim().to_owned(),
            });
        }
        // Praat sorts them too.
        intervals.sort_by(|a, b| a.seconds.start.total_cmp(&b.seconds.start));
        Ok(intervals)
    }

    fn seconds(&mut self) -> Result<Range<f64>> {
        Ok(self.number("a start time")?..self.number("an end time")?)
    }

    fn count(&mut self, what: &str) -> Result<usize> {
        let count = self.number(what)?;
        ensure!(
            count >= 0.0 && count.fract() == 0.0,
            "{what} cannot be {count}"
        );
        Ok(count as usize)
    }

    fn number(&mut self, what: &str) -> Result<f64> {
        match self.next() {
            Some(Value::Number(text)) => {
                let number = text
                    .trim_end_matches('s')
                    .parse()
                    .ok()
                    .filter(|own: &f64| own.is_finite());
                number.ok_or_else(|| anyhow!("{what} should stand here, not `{text:.60}`"))
            }
            other => Err(misplaced(what, other)),
        }
    }

    fn text(&mut self, what: &str) -> Result<String> {
        match self.next() {
            Some(Value::Text(text)) => Ok(text.replace("\"\"", "\"")),
            other => Err(misplaced(what, other)),
        }
    }

    fn next(&mut self) -> Option<Value<'a>> {
        let is_between = |own: char| own.is_whitespace() || own == '=';
        loop {
            self.take(self.rest.find(|own| !is_between(own))?);
            let until =
                |ends: &dyn Fn(char) -> bool| self.rest.find(ends).unwrap_or(self.rest.len());
            match self.rest.as_bytes()[0] {
                b'"' => {
                    // A quotation mark inside a text is doubled.
                    let mut end = 0;
                    while self.rest[end..].starts_with('"') {
                        end += 2 + self.rest[end + 1..].find('"')?;
                    }
                    return Some(Value::Text(&self.take(end)[1..end - 1]));
                }
                b'<' => return Some(Value::Flag(self.take(until(&is_between)))),
                b'0'..=b'9' | b'+' | b'-' | b'.' => {
                    return Some(Value::Number(self.take(until(&is_between))));
                }
                b'!' => self.take(until(&|own| own == '\n' || own == '\r')),
                b'[' => self.take(until(&|own| own == ']' || own == '\n')),
                _ => self.take(until(&is_between)),
            };
        }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.line += line_ends(taken.as_bytes());
        taken
    }
}

fn misplaced(what: &str, found: Option<Value<'_>>) -> anyhow::Error {
    match found {
        Some(Value::Number(text) | Value::Text(text) | Value::Flag(text)) => {
            anyhow!("{what} should stand here, not `{text:.60}`")
        }
        None => anyhow!("the file ends where {what} should stand"),
    }
}

/// Praat's names for the IPA's symbols, each followed by its symbol.
const TRIGRAPHS: &str = "0v̥ 0^̊ 3v̹ 9eʕ 9-ʢ abɒ aeæ apʼ asɑ atɐ ayɒ bcʙ beβ bfβ b^ɓ ccɕ cfχ ciχ cn̚ ctɔ cv̜ c,ç dhð d.ɖ d^ɗ \
    efɛ erɜ e-ɘ ffɸ fhɾ f.ɽ gcɢ gfɣ gsɡ g^ɠ hcʜ hjɧ hr˞ hsʊ htɥ h-ħ h^ɦ icɪ idɿ irʅ i-ɨ jcʝ j-ɟ j^ʄ kbɞ lcʟ li͡ lzɮ l-ɬ \
    l.ɭ l~ɫ mjɱ mlɰ mtɯ ncɴ ngŋ njɲ nv̯ n.ɳ oeœ o-ɵ o/ø rcʀ rhɤ riʁ rlɺ rtɹ r.ɻ shʃ srɚ swə s.ʂ teθ tfθ tsʦ tSʧ t.ʈ u-ʉ \
    vsʋ vtʌ v^̌ wtʍ ycʏ ytʎ zcʑ zhʒ z.ʐ Dv̻ G^ʛ Nv̪ N^̆ Oeɶ O.ʘ Tv̞ T(̘ T)̙ T^̝ Uv̺ '1ˈ '2ˌ '^́ +v̟ -v̠ -^̄ .fˑ :fː :v̤ :^̈ \
    ?gʔ ?-ʡ ^9ˁ ^gˠ ^hʰ ^jʲ ^lˡ ^mᵐ ^nⁿ ^sˢ ^wʷ ^xˣ ^yʸ ^Hʱ ^Nᵑ ^?ˀ ^^̂ _u‿ `^̀ |1ǀ |2ǁ |v̩ |-ǂ ~v̰ ~<̴ ~^̃";

/// `label` with the IPA for Praat's backslash trigraphs: `\sw` is `ə`.
pub fn without_trigraphs(label: &str) -> String {
    let mut pieces = label.split('\\');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let symbol = |name| TRIGRAPHS.split(' ').find_map(|own| own.strip_prefix(name));
        match piece
            .split_at_checked(2)
            .and_then(|(name, rest)| Some((symbol(name)?, rest)))
        {
            Some((symbol, rest)) => text + symbol + rest,
            None => text + "\\" + piece,
        }
    })
}
