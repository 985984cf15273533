//! Pronunciations that are put together from those of several words.

use std::borrow::Cow;
use std::collections::VecDeque;

use crate::{MAX_ACCEPTED, MAX_PHONES, Pronunciation};

/// The accepted pronunciations of each of a run of words.
pub(super) type Phrase<'a> = Vec<Cow<'a, [Pronunciation]>>;

/// `listed`, and then the ways to say `phrases`, until there are `budget` phones in all.
///
/// Those in which fewest words depart from their first pronunciation come first, so that a small
/// budget still covers each phrase. The budget never leaves a word without a pronunciation.
pub(super) fn pronounce(
    listed: &[Pronunciation],
    phrases: &[Phrase<'_>],
    budget: usize,
) -> Vec<Pronunciation> {
    let mut accepted = listed.to_vec();
    let mut phones: usize = listed.iter().map(|own| own.len()).sum();
    // A phrase, the words in it that take a later pronunciation, and which one each takes.
    let mut queue: VecDeque<(&Phrase<'_>, Vec<(usize, usize)>)> =
        phrases.iter().map(|own| (own, Vec::new())).collect();
    let mut room = MAX_ACCEPTED.saturating_sub(listed.len() + queue.len());
    while let Some((phrase, departures)) = queue.pop_front() {
        let said = phrase.iter().enumerate().flat_map(|(place, word)| {
            let departure = departures.iter().find(|own| own.0 == place);
            word[departure.map_or(0, |own| own.1)].iter().copied()
        });
        let said: Pronunciation = said.take(MAX_PHONES + 1).collect();
        if !accepted.contains(&said) {
            phones += said.len();
            let limit = if accepted.is_empty() {
                MAX_PHONES
            } else {
                budget
            };
            if phones > limit || accepted.len() == MAX_ACCEPTED {
                break;
            }
            accepted.push(said);
        }
        let next = departures.last().map_or(0, |own| own.0 + 1);
        let further = (next..phrase.len())
            .flat_map(|place| (1..phrase[place].len()).map(move |choice| (place, choice)));
        for departure in further.take(room) {
            queue.push_back((phrase, [&departures[..], &[departure]].concat()));
            room -= 1;
        }
    }
    accepted
}
