//! Alignment with traceback, of phones that are already read.

use std::collections::HashMap;
use std::hint::black_box;

use anyhow::Result;
use phono_rules::{Aligner, Costs, Phone};

use super::Work;
use crate::arrays::Arrays;
use crate::inputs::words::Dictionary;

pub(super) struct Align<C> {
    aligner: Aligner<C>,
    pairs: Vec<(Vec<Phone>, Vec<Phone>)>,
}

impl<C: Costs + Default> Align<C> {
    pub fn new(words: usize, dictionary: &Dictionary) -> Result<Self> {
        let mut pairs = Vec::new();
        for attempt in dictionary.attempts(words) {
            let (canonical, heard) = attempt.parse()?;
            pairs.push((canonical.phones().collect(), heard.phones().collect()));
        }
        Ok(Self {
            aligner: Aligner::new(C::default()),
            pairs,
        })
    }
}

impl<C: Costs + 'static> Work for Align<C> {
    /// Neither side keeps its alignments while it is timed.
    type Answer = ();

    fn run(&self) -> Result<()> {
        for (canonical, heard) in &self.pairs {
            black_box(self.aligner.align(canonical, heard)?);
        }
        Ok(())
    }

    /// Each array holds a character code for each phone or column, and a 0 after each word.
    fn record(&self, (): (), arrays: &Arrays) -> Result<()> {
        let mut codes = HashMap::new();
        let (mut canonical_codes, mut heard_codes, mut ops) = (Vec::new(), Vec::new(), Vec::new());
        for (canonical, heard) in &self.pairs {
            for (phones, column) in [(canonical, &mut canonical_codes), (heard, &mut heard_codes)] {
                for &phone in phones {
                    let next = codes.len() as i64 + 1;
                    column.push(*codes.entry(phone).or_insert(next));
                }
                column.push(0);
            }
            let letters = self.aligner.align(canonical, heard)?.to_string();
            ops.extend(letters.bytes().map(i64::from).chain([0]));
        }
        arrays.integers("canonical", canonical_codes)?;
        arrays.integers("heard", heard_codes)?;
        arrays.integers("answer", ops)
    }
}
