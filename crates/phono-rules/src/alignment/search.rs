//! The dynamic programme behind [`Aligner`](super::Aligner).

use std::hint::select_unpredictable;

use super::costs::is_valid;
use super::phonetic::Role;
use super::{AlignError, Alignment, Costs, Op, check_length};

/// Parts of up to this many symbols are aligned on the stack.
const SHORT: usize = 11;

/// The cheapest alignment and its cost.
#[inline(always)]
pub(super) fn cheapest<T: Copy, C: Costs<T>>(
    costs: &C,
    canonical: &[T],
    heard: &[T],
    same: impl Fn(T, T) -> bool + Copy,
) -> Result<(Alignment, f32), AlignError> {
    check_length(canonical.len().max(heard.len()))?;
    let agree = |&(&a, &b): &(&T, &T)| same(a, b);
    let start = canonical.iter().zip(heard).take_while(agree).count();
    let (before, canonical, heard) = (&heard[..start], &canonical[start..], &heard[start..]);
    let backwards = canonical.iter().rev().zip(heard.iter().rev());
    let end = backwards.take_while(agree).count();
    let mut search = Search {
        costs,
        same,
        before,
        canonical: &canonical[..canonical.len() - end],
        heard: &heard[..heard.len() - end],
        ends_word: end == 0,
        invalid: None,
    };
    let most = search.canonical.len() + search.heard.len();
    let mut alignment = Alignment::pairs(start + most + end);
    let (columns, cost) = search.run(&mut alignment.0[start..start + most]);
    alignment.0.truncate(start + columns + end);
    match search.invalid {
        Some(cost) => Err(AlignError::InvalidCost { cost }),
        None => Ok((alignment, cost)),
    }
}

/// The parts of two strings that differ.
struct Search<'a, T, C, F> {
    costs: &'a C,
    same: F,
    /// What both strings start with.
    before: &'a [T],
    canonical: &'a [T],
    heard: &'a [T],
    ends_word: bool,
    invalid: Option<f32>,
}

/// A place in the heard part, before a symbol or at the end.
#[derive(Clone, Copy, Default)]
struct Place {
    role: Role,
    previous: Role,
    insertion: f32,
    /// The least cost from here on, in the row last worked out.
    rest: f32,
}

impl<T: Copy, C: Costs<T>, F: Fn(T, T) -> bool> Search<'_, T, C, F> {
    /// Writes the gaps into `ops`, which are all pairs. Gives the number of columns and their cost.
    #[inline(always)]
    fn run(&mut self, ops: &mut [Op]) -> (usize, f32) {
        match (self.canonical, self.heard) {
            ([], []) => (0, 0.0),
            (only, []) | ([], only) => {
                let deleted = self.heard.is_empty();
                let mut total = 0.0;
                for (&symbol, op) in only.iter().zip(ops) {
                    *op = select_unpredictable(deleted, Op::Delete, Op::Insert);
                    total += self.gap(symbol, *op);
                }
                (only.len(), total)
            }
            (&[target], &[said]) => {
                let paired = self.checked(self.costs.substitution(target, said));
                let gaps = self.gap(target, Op::Delete) + self.gap(said, Op::Insert);
                // Only a dear pair needs the table, to weigh both orders of the two gaps.
                if paired < gaps && !self.role(target).meets(self.role(said)) {
                    (1, paired)
                } else {
                    self.by_table(ops)
                }
            }
            _ => self.by_table(ops),
        }
    }

    #[inline(never)]
    fn by_table(&mut self, ops: &mut [Op]) -> (usize, f32) {
        let (height, width) = (self.canonical.len() + 1, self.heard.len() + 1);
        if height.max(width) <= SHORT + 1 {
            let mut steps = [Op::Pair; (SHORT + 1) * (SHORT + 1)];
            let mut places = [Place::default(); SHORT + 1];
            self.search(&mut steps[..height * width], &mut places[..width], ops)
        } else {
            let mut steps = vec![Op::Pair; height * width];
            self.search(&mut steps, &mut vec![Place::default(); width], ops)
        }
    }

    /// Fills `steps` from the end backwards, so that the best path is then read off forwards.
    #[inline(always)]
    fn search(&mut self, steps: &mut [Op], places: &mut [Place], ops: &mut [Op]) -> (usize, f32) {
        let (canonical, heard) = (self.canonical, self.heard);
        let (last, width) = (heard.len(), heard.len() + 1);
        let (first_target, first_said) = self.first_vowels();
        let mut role = self.previous(canonical, canonical.len());
        let mut said_role = self.previous(heard, last);
        places[last].previous = said_role;
        for at in (0..last).rev() {
            let insertion = self.checked(self.costs.insertion(heard[at]));
            let share = said_role.gap_share(role, self.ends_word);
            places[at] = Place {
                role: said_role,
                previous: self.previous(heard, at),
                insertion,
                rest: places[at + 1].rest + insertion * share,
            };
            said_role = places[at].previous;
            steps[canonical.len() * width + at] = Op::Insert;
        }
        for (row, &target) in canonical.iter().enumerate().rev() {
            let steps = &mut steps[row * width..][..width];
            let previous = self.previous(canonical, row);
            let deletion = self.checked(self.costs.deletion(target));
            let mut diagonal = places[last].rest;
            let mut rest =
                diagonal + deletion * role.gap_share(places[last].previous, self.ends_word);
            (places[last].rest, steps[last]) = (rest, Op::Delete);
            for at in (0..last).rev() {
                let (said, place) = (heard[at], &mut places[at]);
                let equal = (self.same)(target, said);
                let substitution =
                    self.checked(self.costs.pairing(target, said, [role, place.role], equal));
                let anchor = role.anchor(place.role, (row == first_target) != (at == first_said));
                let paired = diagonal + (substitution + anchor);
                let deleted = place.rest + deletion * role.gap_share(place.previous, false);
                let inserted = rest + place.insertion * place.role.gap_share(previous, false);
                let other = select_unpredictable(deleted <= paired, deleted, paired);
                rest = select_unpredictable(inserted < other, inserted, other);
                let step = select_unpredictable(inserted <= paired, Op::Insert, Op::Pair);
                steps[at] = select_unpredictable(deleted <= rest, Op::Delete, step);
                diagonal = std::mem::replace(&mut place.rest, rest);
            }
            role = previous;
        }
        let (mut cell, mut columns) = (0, 0);
        while cell < steps.len() - 1 {
            let op = steps[cell];
            ops[columns] = op;
            columns += 1;
            cell += usize::from(op != Op::Insert) * width + usize::from(op != Op::Delete);
        }
        (columns, places[0].rest)
    }

    /// Where each part has its string's first vowel; past its end if it does not.
    #[inline(always)]
    fn first_vowels(&self) -> (usize, usize) {
        let first = |part: &[T]| {
            let found = part.iter().position(|&own| self.role(own).is_vowel());
            found.unwrap_or(usize::MAX)
        };
        if first(self.before) == usize::MAX {
            (first(self.canonical), first(self.heard))
        } else {
            (usize::MAX, usize::MAX)
        }
    }

    #[inline(always)]
    fn role(&self, symbol: T) -> Role {
        self.costs.role(symbol)
    }

    /// The role of the symbol before `index` in `part`.
    #[inline(always)]
    fn previous(&self, part: &[T], index: usize) -> Role {
        let symbol = part.get(index.wrapping_sub(1)).or(self.before.last());
        symbol.map_or(Role::default(), |&own| self.role(own))
    }

    /// The cost of a gap where the other part is empty.
    #[inline(always)]
    fn gap(&mut self, symbol: T, op: Op) -> f32 {
        let cost = match op {
            Op::Delete => self.costs.deletion(symbol),
            _ => self.costs.insertion(symbol),
        };
        self.checked(cost)
            * self
                .role(symbol)
                .gap_share(self.previous(&[], 0), self.ends_word)
    }

    /// Notes a cost that is out of range.
    #[inline(always)]
    fn checked(&mut self, cost: f32) -> f32 {
        if !is_valid(cost) {
            self.invalid = Some(cost);
        }
        cost
    }
}
