//! The errors that each hypothesis shows, before anything is believed or weighed.

use phono_rules::{
    Alignment, Comparer, Comparison, Edit, Forgiven, Leniency, MisplacedStress, Rule,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Word;
use crate::error::Abstention;

/// Why an error counts for less than it would, and is never flagged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mitigation {
    /// [Many native speakers](phono_rules::Policy::is_native_variant) say it too.
    NativeVariant,
    /// The vowel changed because the stress moved, which is an error of its own.
    MisplacedStress,
}

/// One error, as [`GradedError`](crate::GradedError) describes it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Finding {
    pub edit: Edit,
    pub accepted: usize,
    pub hypothesis: usize,
    /// Whether the best hypothesis has it.
    pub is_best: bool,
    pub stress: Option<MisplacedStress>,
    pub mitigation: Option<Mitigation>,
}

impl Finding {
    /// An error of a word's only hypothesis.
    pub fn certain(edit: Edit, accepted: usize) -> Self {
        Self {
            edit,
            accepted,
            hypothesis: 0,
            is_best: true,
            stress: None,
            mitigation: None,
        }
    }
}

/// One set of errors that the learner may have made.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub probability: f64,
    /// Indices into [`Findings::errors`].
    pub errors: SmallVec<u32, 4>,
    /// Whether nothing at all was heard.
    pub is_silent: bool,
}

/// How the best hypothesis that can be assessed lines up with the accepted pronunciation closest to it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub hypothesis: usize,
    pub accepted: usize,
    pub alignment: Alignment,
}

impl Placement {
    #[inline]
    pub fn new(word: &Word, hypothesis: usize, comparison: &Comparison) -> Self {
        Self {
            hypothesis,
            accepted: word
                .heard()
                .frames()
                .map_or(comparison.accepted(), |frames| frames.accepted),
            alignment: comparison.alignment().clone(),
        }
    }

    /// For each expected phone, the heard one that goes with it.
    pub fn heard_indices(&self) -> impl Iterator<Item = Option<usize>> {
        let phones = self
            .alignment
            .columns()
            .filter(|own| own.canonical_index().is_some());
        phones.map(|own| own.heard_index())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Findings {
    pub placement: Placement,
    /// Each distinct error: those of the best hypothesis first.
    pub errors: SmallVec<Finding, 3>,
    /// For a [narrow](Word::narrow) word, how its phones differ without being errors.
    pub details: Vec<Rule>,
    /// One for each hypothesis that can be assessed, with that hypothesis's probability.
    pub readings: SmallVec<Reading, 1>,
}

impl Findings {
    /// The errors of phones in the best hypothesis alone.
    pub fn of_best(word: &Word, comparer: &Comparer) -> Result<Self, Abstention> {
        Self::of_first(1, word, comparer, false)
    }

    /// Compares each hypothesis with the word, once.
    #[inline]
    pub fn of(word: &Word, comparer: &Comparer, with_stress: bool) -> Result<Self, Abstention> {
        Self::of_first(usize::MAX, word, comparer, with_stress)
    }

    #[inline]
    fn of_first(
        count: usize,
        word: &Word,
        comparer: &Comparer,
        with_stress: bool,
    ) -> Result<Self, Abstention> {
        let (first, best) = word.assess(comparer)?;
        let forgiven = if word.is_narrow() {
            best.forgiven()
        } else {
            &[]
        };
        let details = forgiven.iter().filter(|own| is_accent(own));
        let mut findings = Self {
            placement: Placement::new(word, first, &best),
            errors: SmallVec::new(),
            details: details.map(|own| own.edit.rule).collect(),
            readings: SmallVec::new(),
        };
        findings.add(word, first, &best, comparer, with_stress);
        for (index, hypothesis) in word
            .heard()
            .hypotheses()
            .iter()
            .enumerate()
            .skip(first)
            .take(count)
            .skip(1)
        {
            if let Ok(comparison) = word.compare_with(comparer, &hypothesis.phones)
                && hypothesis.probability.get() > 0.0
            {
                findings.add(word, index, &comparison, comparer, with_stress);
            }
        }
        Ok(findings)
    }

    /// Adds the reading of one hypothesis. A misplaced stress comes before the errors of its phones.
    fn add(
        &mut self,
        word: &Word,
        hypothesis: usize,
        comparison: &Comparison,
        comparer: &Comparer,
        with_stress: bool,
    ) {
        let is_best = hypothesis == self.placement.hypothesis;
        let accepted = if is_best {
            self.placement.accepted
        } else {
            comparison.accepted()
        };
        let heard = &word.heard().hypotheses()[hypothesis];
        let canonical = &word.accepted()[accepted];
        let moved = with_stress
            .then(|| comparison.misplaced_stress(word.accepted(), &heard.phones))
            .flatten();
        let mut errors = SmallVec::new();
        let mut add = |edit, stress, mitigation| {
            errors.push(self.number(
                Finding {
                    edit,
                    accepted,
                    hypothesis,
                    is_best,
                    stress,
                    mitigation,
                },
                &errors,
            ));
        };
        let policy = comparer.policy();
        if let Some((stress, edit)) = moved {
            let is_native = !policy.is_strict() && stress.is_rhythmic(canonical);
            add(
                edit,
                Some(stress),
                is_native.then_some(Mitigation::NativeVariant),
            );
        }
        for &edit in comparison.errors() {
            let mitigation =
                if policy.is_native_variant(canonical, &heard.phones, edit, word.context()) {
                    Some(Mitigation::NativeVariant)
                } else {
                    let follows_stress =
                        moved.is_some_and(|moved| moved.0.explains(canonical, edit));
                    follows_stress.then_some(Mitigation::MisplacedStress)
                };
            add(edit, None, mitigation);
        }
        self.readings.push(Reading {
            probability: heard.probability.get(),
            errors,
            is_silent: heard.phones.is_empty(),
        });
    }

    /// The index of `error`, which is added unless an earlier hypothesis had it. One hypothesis can
    /// insert the same phone twice in one place, so those `taken` by it already do not match.
    #[inline]
    fn number(&mut self, error: Finding, taken: &[u32]) -> u32 {
        let key = |own: &Finding| {
            (
                own.edit.canonical,
                own.accepted,
                own.edit.rule,
                own.stress,
                own.mitigation,
            )
        };
        let is_same = |&index: &u32| key(&self.errors[index as usize]) == key(&error);
        if !error.is_best {
            let twin = taken.iter().copied().rfind(is_same);
            let mut later = twin.map_or(0, |twin| twin + 1)..self.errors.len() as u32;
            if let Some(known) = later.find(is_same) {
                return known;
            }
        }
        self.errors.push(error);
        self.errors.len() as u32 - 1
    }
}

/// Whether a difference is in how a phone is made, and not one that speaking naturally brings about.
fn is_accent(forgiven: &Forgiven) -> bool {
    let rule = forgiven.edit.rule;
    let (Some(target), Some(said)) = (rule.target(), rule.outcome().phone()) else {
        return false;
    };
    match forgiven.reason {
        // A dictionary's letter for an allophone, such as `c`, was heard as the phoneme's own.
        _ if target.bare() != said.bare() && said.bare() == target.broad() => false,
        Leniency::Detail => true,
        // With the same letters, only the marking of length differs.
        Leniency::Spelling => target.bare() != said.bare(),
        _ => false,
    }
}
